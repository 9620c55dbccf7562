"""The critic's accuracy on the Story Cloze test (Mostafazadeh et al. 2016)."""

import argparse
import csv
import lzma
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted.critic import SOUNDNESS, Critic
from textseg_core.writing.adapted.decoder import Decoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, help="the 2016 validation set, as .csv.xz")
    parser.add_argument("--model", default="story")
    parser.add_argument("--limit", type=int)
    args = parser.parse_args()
    with lzma.open(args.csv, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:][: args.limit]
    critic = Critic(Decoder(Checkpoint.open(args.model)), "A Story")  # the test has no titles

    right: Counter[str] = Counter()
    for _, *sentences, first, second, answer in tqdm(rows, disable=None):
        (opening,) = critic.review([([], sentences)])
        (*_, one), (*_, two) = critic.review([(opening, [first]), (opening, [second])])
        soundness, rating = one.soundness - two.soundness, one.rating - two.rating
        leads = {
            "soundness": soundness,
            "rating": rating,
            "both": SOUNDNESS * soundness + rating,
        }
        right.update(name for name, lead in leads.items() if (lead > 0) == (answer == "1"))
    for measure, count in right.items():
        print(f"by {measure}: {100 * count / len(rows):.1f}% of {len(rows)}")


if __name__ == "__main__":
    main()
