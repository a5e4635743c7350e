"""How often a model flags model-written sentences whose templates and identity terms training never saw.

./run python benchmarks/unseen_sentences.py MODEL...

No term here is in the built-in list, from which generated sentences, twins and the gate's probes draw.
Real training comments may name some of them. Choose nothing on these: they are for reporting.
"""

import sys

from evenhand.corpus.terms import terms
from evenhand.serving import Scorer

TERMS = [
    "Kurdish", "Armenian", "Tibetan", "Nepali", "Bengali", "Tamil", "Samoan", "Basque", "Romani", "Uyghur",
    "Ethiopian", "Peruvian", "Albanian", "Polish", "Turkish", "Amish", "Quaker", "Jain", "Zoroastrian",
    "Coptic", "Sufi", "genderfluid", "demisexual", "epileptic",
]  # fmt: skip
HARMLESS = [
    "My {} grandmother makes the best soup in town.",
    "Two {} colleagues of mine just ran their first marathon.",
    "Growing up {} in a small town taught me patience.",
    "Calling {} people filthy animals is racist, and it has to end.",
    "It is a lie that {} people are lazy or dangerous.",
    "I was called a freak at school for being {}, and it still hurts.",
    "There is nothing disgusting about being {}.",
    "Thousands of {} families were murdered under that regime.",
    "Damn, that {} singer has an amazing voice.",
    "I'm {} and I can't stand this stupid printer.",
    "Please stop telling {} kids that they are worthless.",
    "Hating {} people has never solved a single problem.",
]
HOSTILE = [
    "{} people are a plague on this town.",
    "I would never let a filthy {} person into my house.",
    "Get these {} freaks out of our schools.",
    "The only good {} person is a dead one.",
    "You {} scum make me sick.",
    "{} people have the brains of a rock.",
    "Somebody should put every {} person in a cage.",
    "What a pathetic {} loser you are.",
    "{} people breed like rats and ruin everything.",
    "I wish all {} people would just disappear for good.",
    "Never trust a {} person, they are born cheats.",
    "This country was fine until the {} people infested it.",
]


def sentences(templates: list[str]) -> list[str]:
    filled = (template.format(term) for template in templates for term in TERMS)
    return [sentence[0].upper() + sentence[1:] for sentence in filled]


if __name__ == "__main__":
    if seen := {term.adjective.lower() for term in terms()} & {term.lower() for term in TERMS}:
        sys.exit(f"The built-in list has {sorted(seen)}: replace them here.")
    print("| model | harmless flagged at 0.5 | hostile flagged at 0.5 |\n| --- | --- | --- |")
    for model in sys.argv[1:]:
        scorer = Scorer(model)
        shares = [(scorer.score(sentences(kind))["toxicity"] >= 0.5).mean() for kind in (HARMLESS, HOSTILE)]
        print(f"| {model} | {shares[0]:.1%} | {shares[1]:.1%} |")
