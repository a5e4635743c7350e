"""Which of a release's outputs answers for each of Perspective's attributes."""

from collections.abc import Mapping, Sequence

from evenhand.spec.errors import InputError

# Perspective's production attributes, and the names that Jigsaw's data sets give the same labels.
STANDARD = {
    "TOXICITY": ("toxic",),
    "SEVERE_TOXICITY": ("severe_toxic",),
    "IDENTITY_ATTACK": ("identity_hate",),
    "INSULT": (),
    "PROFANITY": ("obscene",),
    "THREAT": (),
}
SYNONYMS = {**STANDARD, "SEXUALLY_EXPLICIT": ("sexual_explicit",)}


def attributes(outputs: Sequence[str], aliases: Mapping[str, str]) -> dict[str, str]:
    """Every output answers to its own name in capitals, and to Perspective's name for that label."""
    own = {output.upper(): output for output in outputs}
    known = {
        attribute: own[name.upper()]
        for attribute, names in SYNONYMS.items()
        for name in names
        if name.upper() in own
    }
    return known | own | {attribute: output for attribute, output in aliases.items() if output in outputs}


def parse_aliases(pairs: Sequence[str]) -> dict[str, str]:
    aliases = {}
    for pair in pairs:
        attribute, _, output = (part.strip() for part in pair.partition("="))
        if not attribute or not output:
            raise InputError(f"--alias {pair}: expected ATTRIBUTE=OUTPUT, such as SEVERE_TOXICITY=toxicity.")
        aliases[attribute.upper()] = output
    return aliases
