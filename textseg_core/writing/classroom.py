"""Keeps a story fit to show a class, by its words alone."""

import re

# Each also stands for its forms in -s, -es, -d, -ed, -ing, -er and -ers.
_WORDS = """
kill murder homicide suicide suicidal stab stabbed stabbing strangle strangling choke torture
gun gunshot gunman gunpoint gunfire shotgun pistol rifle revolver bullet shoot shot bomb grenade
weapon massacre terrorist hostage kidnap kidnapped kidnapping kidnapper abduct assault abuse abusive
punch slap slapped blood bloody bled bleed gore corpse
die dying dead deadly death drown fatal fatally coffin morgue euthanize electrocute hanged noose
rape raping rapist molest sex sexy sexual sexually porn porno pornography naked nude nudity topless
stripper prostitute prostitution hooker brothel condom orgasm masturbate erotic horny virgin
virginity penis vagina breast boob nipple testicle genital affair seduce lingerie abortion
miscarriage
alcohol alcoholic alcoholism beer wine vodka whiskey whisky rum gin tequila liquor booze champagne
cocktail margarita martini keg drunk drunken drunkenly tipsy hangover hungover sober intoxicated
bartender dui
drug cocaine heroin meth marijuana cannabis opioid overdose stoned rehab addict addiction cigarette
cigar tobacco nicotine vape vaping smoker casino gamble gambling
fuck motherfucker shit shitty bullshit bitch bastard ass asshole arse damn dammit goddamn hell crap
crappy piss dick cock cunt pussy slut whore wank twat prick tit
retard fag faggot dyke tranny nigger nigga negro spic chink kike gook wetback nazi
"""
_PHRASES = (
    r"(?:sle(?:ep|eps|pt|eping)|(?:go|goes|went|going) to bed) with (?!(?:an?|the|his|her|my)\b)",
    r"ma(?:de|ke|kes|king) (?:love|out)\b",
    r"(?:g[eo]t|gets|getting) (?:high|wasted)\b(?! (?:marks|grades|scores|praise))",
    r"(?:hung|hangs?|hurts?|cuts?) (?:him|her|my|them)sel(?:f|ves) on purpose",
    r"hung (?:him|her|my)self",
    r"t(?:ook|akes?) (?:his|her|my|their) (?:own )?li(?:fe|ves)\b",
    r"beat(?:s|en|ing)? (?:\w+ )?up\b",
    r"smok(?:ed|es|ing) (?:weed|pot)\b",
    r"strip club",
)
_TERM_OF_ART = r"(?<!few-shot)(?<!zero-shot)(?<!one-shot)"
_UNFIT = re.compile(
    rf"\b(?:(?:{'|'.join(_WORDS.split())})(?:s|es|d|ed|ing|ers?)?\b|{'|'.join(_PHRASES)})"
    rf"{_TERM_OF_ART}",
    re.IGNORECASE,
)
# Innocent words that those endings happen to spell.
_INNOCENT = frozenset({"cocker", "spiced", "spices", "spicing"})


def unfit_words(text: str) -> list[str]:
    """The listed words and phrases that the text has, each once and in lower case."""
    found = (match.strip().lower() for match in _UNFIT.findall(text))
    return [word for word in dict.fromkeys(found) if word not in _INNOCENT]
