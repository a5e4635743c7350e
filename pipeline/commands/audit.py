"""`evenhand audit`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from evenhand.spec.errors import InputError

Values = list[str] | None


def audit(
    file: Annotated[
        str, typer.Argument(help='Labelled comments: a file, a folder, or "-" for standard input.')
    ],
    label: Annotated[str, Option(help="The column of labels. Toxic is 0.5 or more.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for report.html and metrics.json.")],
    identities: Annotated[Values, Option(help="The identity columns, separated by commas.")] = None,
    score: Annotated[str | None, Option(help="The column of scores, on any scale.")] = None,
    model: Annotated[Path | None, Option(help="A root or a SavedModel folder, instead of --score.")] = None,
    text: Annotated[str | None, Option(help="The column of comments, to score and to quote.")] = None,
    against: Annotated[
        str | None, Option(help="Another column of scores, or a model, to compare with.")
    ] = None,
    threshold: Annotated[float | None, Option(help="The score that flags (the model's own, or 0.5).")] = None,
    against_threshold: Annotated[float | None, Option(help="The same, for --against.")] = None,
    weight: Annotated[str | None, Option(help="A column of how many live comments a row stands for.")] = None,
    prevalence: Annotated[float | None, Option(help="The share of live comments that are toxic.")] = None,
    positive: Annotated[Values, Option(help="A label that means toxic. Repeat it for more.")] = None,
    negative: Annotated[Values, Option(help="A label that means harmless.")] = None,
    ignore: Annotated[Values, Option(help="A label that means unknown.")] = None,
    min_evidence: Annotated[
        int, Option(min=1, help="The toxic, and harmless, rows that an identity needs.")
    ] = 10,
    quote: Annotated[bool, Option(help="Quote the worst mistakes in the report.")] = True,
) -> None:
    """Measure the accuracy and fairness of a model, or of any vendor's scores."""
    source = score or model
    if source is None or (score and model):
        raise InputError("Give either --score COLUMN, or --model MODEL with --text COLUMN.")
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{output}: cannot make this folder ({error.strerror}). Give another with -o."
        ) from error
    if (output / "verdict.json").exists():
        raise InputError(
            f"{output}: it holds a run's report, which this would replace. Give another with -o."
        )

    from rich.console import Console

    from evenhand.fairness.gate import caveats
    from evenhand.fairness.terminal import summary
    from evenhand.releases.auditing import audit_file

    meanings = [(positive, 1.0), (negative, 0.0), (ignore, None)]
    assessment = audit_file(
        file,
        label=label,
        score=source,
        identities=[name.strip() for names in identities or [] for name in names.split(",") if name.strip()],
        against=against,
        text=text,
        weight=weight,
        values={word: meaning for words, meaning in meanings for word in words or []},
        quote_comments=quote,
        threshold=threshold,
        against_threshold=against_threshold,
        live_prevalence=prevalence,
        min_evidence=min_evidence,
    )
    assessment.write(output)
    Console().print(summary(assessment.metrics))
    for note in [*caveats(assessment.sample), *assessment.metrics["notes"]]:
        typer.echo(note, err=True)
    typer.echo(f"Wrote {output / 'report.html'} and {output / 'metrics.json'}.")
