"""Fairlearn's two slow ways to train a screen. Neither needs a group in order to decide."""

from collections.abc import Callable
from math import ceil
from typing import Final

import numpy as np
from fairlearn.adversarial import AdversarialFairnessClassifier
from fairlearn.preprocessing import PrototypeRepresentationLearner
from scipy import sparse

from audit.analyses.screener.alternatives.training import Lesson, Scores, draw, logistic, plain
from audit.errors import AuditError

_STEPS, _BATCH = 400, 256
_PROTOTYPES: Final = 4
# The learner takes its gradients by finite differences, so each record and input is dear.
_MOST_RECORDS, _MOST_INPUTS, _MOST_ITERATIONS = 1500, 8, 30


def adversarial(lesson: Lesson) -> Scores:
    """Train a screen from whose scores an adversary cannot tell the cell."""
    try:
        import torch
    except ImportError as error:
        raise AuditError(
            "adversarial debiasing needs PyTorch. In the folder that you installed hiring-audit "
            "from, run: uv tool install --python 3.12 '.[adversarial]'. Or remove "
            "adversarial from screener.also_try."
        ) from error
    if _teaches_nothing(lesson):
        return plain(lesson)
    condense, drawn = _condenser(lesson), draw(lesson, lesson.weights)
    inputs, cells = condense(drawn.design), len(np.unique(drawn.cell))
    torch.manual_seed(lesson.seed)
    layer = torch.nn.Linear(inputs.shape[1], 1)
    torch.nn.init.ones_(layer.weight)
    # Fairlearn's loss takes a probability for two cells, and raw scores for more.
    ending = (
        [torch.nn.Linear(8, 1), torch.nn.Sigmoid()] if cells == 2 else [torch.nn.Linear(8, cells)]
    )
    AdversarialFairnessClassifier(
        backend="torch",
        predictor_model=torch.nn.Sequential(layer, torch.nn.Sigmoid()),
        adversary_model=torch.nn.Sequential(
            torch.nn.Linear(1 + lesson.from_labels, 8), torch.nn.Tanh(), *ending
        ),
        constraints="equalized_odds" if lesson.from_labels else "demographic_parity",
        learning_rate=0.02,
        alpha=3.0,
        epochs=ceil(_STEPS / ceil(len(inputs) / _BATCH)),
        batch_size=_BATCH,
        shuffle=True,
        random_state=lesson.seed,
    ).fit(inputs, drawn.answers.astype(int), sensitive_features=drawn.cell)
    weights = layer.weight.detach().numpy()[0].astype(float)
    return lambda design: condense(design) @ weights


def represented(lesson: Lesson) -> Scores:
    """Map applications to a few prototypes that every cell uses alike, and score the prototypes."""
    if _teaches_nothing(lesson):
        return plain(lesson)
    condense, drawn = _condenser(lesson), draw(lesson, lesson.weights)
    drawn = drawn.rows(np.arange(0, len(drawn.answers), ceil(len(drawn.answers) / _MOST_RECORDS)))
    learner = PrototypeRepresentationLearner(
        n_prototypes=_PROTOTYPES,
        reconstruct_weight=0.01,
        fairness_weight=2.0,
        max_iter=_MOST_ITERATIONS,
        random_state=lesson.seed,
    ).fit(condense(drawn.design), drawn.answers, sensitive_features=drawn.cell)
    return lambda design: learner.predict_proba(condense(design))[:, 1]


def _teaches_nothing(lesson: Lesson) -> bool:
    is_constant = not (lesson.design.max(axis=0) - lesson.design.min(axis=0)).count_nonzero()
    return is_constant or min(len(np.unique(lesson.answers)), len(np.unique(lesson.cell))) < 2


def _condenser(lesson: Lesson) -> Callable[[sparse.csr_array], np.ndarray]:
    """Reduce each feature to its effect in the plain fit, and keep the strongest."""
    coefficients = logistic(lesson).coef_[0]
    places = np.arange(len(coefficients)), lesson.feature_of_column
    by_feature = sparse.csr_array((coefficients, places))
    effects = (lesson.design @ by_feature).toarray()
    spread = effects.std(axis=0)
    kept = np.argsort(-spread, kind="stable")[: np.clip(np.count_nonzero(spread), 1, _MOST_INPUTS)]
    return lambda design: ((design @ by_feature).toarray() - effects.mean(axis=0))[:, kept]
