"""Whether the words before a colon could name a speaker."""

import re

NUMBERED_SPEAKER = r"[\[(]((?i:speaker)[ _][0-9]{1,2})[\])](?!:)"  # needs no colon

_LONGEST, _MOST_WORDS = 60, 5
_ASIDE = re.compile(r" ?\([^()]*\)$")  # such as pronouns, a firm or "(laughing)"
_WORD = re.compile(r"[^\s!?;=<>{}\[\]()/\\|*\"“”`]+")
# Han has no capitals. A name in it is short, and does not end in "said", "asked" or "is".
_HAN_CLAUSE = re.compile(r"[\u4e00-\u9fff]{5,}$|.*[说說问問答是]$|.*[，。、]")
_PARTICLES = frozenset(
    "& al and bin da de del della den der di dos du el la le of the van von y".split()  # noqa: SIM905
)
# What prose, forms, mail and logs put before a colon.
_NOT_NAMES = frozenset(
    """
    abstract action address advantages after age agenda aim also answer args arguments attendees
    attention author authors background bcc before benefit bonus category cause caution cc chapter
    code command comment conclusion cons contact context cost critical danger date day debug default
    definition description details disadvantages disclaimer duration edit effect email episode error
    example examples exception exercise expected explanation fact fatal fig figure file finally
    first fix fixme from goal hint however http https id impact important info ingredients input
    instructions issue item keywords lesson license link location meaning message method methods
    myth name nb next no note notes notice number objective option output overview parameters part
    participants phase phone price pro problem proof pros ps purpose question raises re reason
    received recommendation reference references remark remember reminder reply-to result results
    returns risk rule second section see sent solution source sources status step subject summary
    table tags task theorem third time tip tips title to todo topic total trace translation type
    update url usage version warn warning website week when where why
    decision owner android linux macos windows monday tuesday wednesday thursday friday
    achtung anmerkung beispiel ergebnis hinweis lösung nachteile quelle schritt tipp vorsicht
    vorteile warnung wichtig ziel astuce avertissement conseil étape exemple remarque advertencia
    atención aviso consejo ejemplo importante nota paso attenzione avvertenza esempio suggerimento
    atenção dica exemplo observação opmerking voorbeeld waarschuwing przykład uwaga wskazówka
    важно внимание пример примечание предупреждение решение совет шаг приклад примітка увага
    注 注意 例 例如 示例 提示 警告 说明 备注 重要 参考 補足 手順 ヒント メモ 주의 참고 경고 예시
    """.split()  # noqa: SIM905
)


def is_name(label: str) -> bool:
    """Whether it is like "Ann", "DR. VAN DAM", "Speaker 2" or "Ann Marsh (she/her)"."""
    words = _possible_name(label)
    return (
        bool(words)
        and not words[0][0].islower()
        and not _HAN_CLAUSE.match(words[0])
        and all(_WORD.fullmatch(w) and (not w.islower() or w in _PARTICLES) for w in words)
    )


def could_be_name(label: str) -> bool:
    """Whether someone could have joined a call as this, like "bob" or "Ann's iPhone | Acme"."""
    return bool(_possible_name(label))


def _possible_name(label: str) -> list[str]:
    """The label's words less any aside, or none if they could name nobody."""
    words = _ASIDE.sub("", label).split() if len(label) <= _LONGEST else []
    is_possible = (
        0 < len(words) <= _MOST_WORDS
        and words[0][0].isalpha()
        and words[0].lower().rstrip(".,") not in _NOT_NAMES
    )
    return words if is_possible else []
