import random

import pytest

OLD = ["Coins were used in place of {} and {}.", "They chose {} in place of the {}."]
NEW = ["We have {} in place, and {} too.", "New {} and {} are now in place."]
EARLY = ["silver", "treaty", "cotton", "canal", "tariff", "militia", "frigate", "harbour"]
LATE = ["internet", "budget", "health", "school", "climate", "energy", "worker", "budget"]


@pytest.fixture
def history():
    """Make rows in which the new construction has the share `share(progress)`.

    Whatever the construction, the topic drifts from one vocabulary to another, if `drift`.
    """

    def make(share, dates=range(1900, 2000), each=2, seed=0, drift=True):
        rng, rows, dates = random.Random(seed), [], list(dates)
        for step, date in enumerate(dates):
            progress = step / len(dates)
            for number in range(each):
                new = rng.random() < share(progress)
                words = [
                    rng.choice(LATE if rng.random() < (progress if drift else 0.5) else EARLY)
                    for _ in range(2)
                ]
                text = rng.choice(NEW if new else OLD).format(*words)
                rows.append({"id": f"{date}/{number}", "date": date, "text": text, "new": new})
        return rows

    return make


@pytest.fixture
def emerging(history):
    return history(lambda progress: 0.6 * (progress >= 0.5))
