"""AdamW that skips idle heads, and touches only the embedding rows that a batch used."""

from collections.abc import Sequence

import tensorflow as tf

from evenhand.models.replicas import summed

BETA_1, BETA_2 = 0.9, 0.999
MAX_GRADIENT_NORM = 1.0


class AdamW(tf.Module):  # type: ignore[misc]
    def __init__(
        self, weights: Sequence[tf.Variable], epsilon: float, decay: float, table: tf.Variable = None
    ) -> None:
        """`table` is a token embedding that only lookups use. It is not among `weights`."""
        super().__init__()
        self._weights, self._table, self._epsilon, self._decay = list(weights), table, epsilon, decay
        self.means = [tf.Variable(tf.zeros(weight.shape)) for weight in weights]
        self.squares = [tf.Variable(tf.zeros(weight.shape)) for weight in weights]
        self.updates = tf.Variable(tf.zeros([len(weights)]))
        self.steps = tf.Variable(0.0)
        if table is not None:
            self.table_squares = tf.Variable(tf.zeros(table.shape))
            self.table_last_used = tf.Variable(tf.zeros([table.shape[0], 1]))

    def minimise(
        self, loss: tf.Tensor, tape: tf.GradientTape, rates: tf.Tensor, table_rate: tf.Tensor = None
    ) -> None:
        """`rates` has one for each weight. Where it is 0, the weight and its moments stay as they are."""
        step = self.steps.assign_add(1)
        tables = [] if self._table is None else [self._table]
        gradients, looked_up = tape.gradient(loss, [list(self._weights), tables])
        gradients, looked_up = summed(list(map(tf.convert_to_tensor, gradients))), summed(looked_up)
        for slices in looked_up:
            rows, place = tf.unique(slices.indices)
            gradients.append(tf.math.unsorted_segment_sum(slices.values, place, tf.size(rows)))
        gradients, _ = tf.clip_by_global_norm(gradients, MAX_GRADIENT_NORM)
        if looked_up:
            self._update_rows(rows, gradients.pop(), table_rate, step)

        active = tf.cast(rates > 0, tf.float32)
        updates = tf.maximum(self.updates.assign_add(active), 1)
        scalars = (rates, BETA_1**updates, BETA_2**updates, BETA_1**active, BETA_2**active)
        each = zip(self._weights, self.means, self.squares, gradients, *map(tf.unstack, scalars), strict=True)
        for weight, mean, square, gradient, own_rate, power_1, power_2, beta_1, beta_2 in each:
            if weight.shape.rank > 1 and self._decay:
                weight.assign(weight * (1 - own_rate * self._decay))
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle,
                m=mean.handle,
                v=square.handle,
                beta1_power=power_1,
                beta2_power=power_2,
                lr=own_rate,
                beta1=beta_1,
                beta2=beta_2,
                # The op adds epsilon before the bias correction, and Adam's definition after it.
                epsilon=self._epsilon * tf.sqrt(1 - power_2),
                grad=gradient,
            )

    def _update_rows(self, rows: tf.Tensor, gradients: tf.Tensor, rate: tf.Tensor, step: tf.Tensor) -> None:
        """Adam spreads a gradient over the next steps through its momentum. A row gets that sum at once,
        and catches up on the decay that it missed, so a rare word learns as it would under dense updates."""
        idle = step - tf.gather(self.table_last_used, rows)
        squares = tf.gather(self.table_squares, rows) * BETA_2**idle + (1 - BETA_2) * tf.square(gradients)
        move = gradients / (tf.sqrt(squares / (1 - BETA_2**step)) + self._epsilon)
        values = tf.gather(self._table, rows) * (1 - rate * self._decay) ** idle - rate * move
        changes = (self.table_last_used, tf.fill(tf.shape(idle), step)), (self.table_squares, squares)
        for variable, updates in (*changes, (self._table, values)):
            tf.raw_ops.ResourceScatterNdUpdate(ref=variable.handle, indices=rows[:, None], updates=updates)
