"""The multi-task model: thin heads on one encoder."""

from collections.abc import Mapping, Sequence

import keras

from evenhand.models.encoder import Encoder


class Classifier(keras.Model):  # type: ignore[misc]
    """Takes `token_ids` and `lengths`; returns each task's logits, a column for each of its outputs."""

    def __init__(
        self,
        encoder: Encoder,
        tasks: Mapping[str, Sequence[str]],
        seed: int = 0,
        softmax: Mapping[str, Sequence[int]] = {},
    ) -> None:
        """`softmax` names the multi-class tasks, each with the places of its toxic classes."""
        token_ids = keras.Input((None,), dtype="int32", name="token_ids")
        lengths = keras.Input((), dtype="int32", name="lengths")
        pooled = keras.layers.Dropout(encoder.dropout, seed=seed)(encoder(token_ids, lengths))
        # Numbered, because a task's name is the user's and Keras forbids some characters.
        heads = {
            task: keras.layers.Dense(
                len(outputs),
                kernel_initializer=keras.initializers.TruncatedNormal(stddev=0.02, seed=seed + index),
                name=f"head_{index}",
            )
            for index, (task, outputs) in enumerate(tasks.items())
        }
        super().__init__(
            inputs={"token_ids": token_ids, "lengths": lengths},
            outputs={task: head(pooled) for task, head in heads.items()},
        )
        self.encoder = encoder
        self.tasks = {task: list(outputs) for task, outputs in tasks.items()}
        self.softmax = {task: tuple(toxic) for task, toxic in softmax.items()}
        self._head_names = {task: head.name for task, head in heads.items()}

    def head(self, task: str) -> keras.layers.Dense:
        return self.get_layer(self._head_names[task])

    @property
    def output_columns(self) -> list[str]:
        return [output for outputs in self.tasks.values() for output in outputs]
