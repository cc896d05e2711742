"""The benchmark's jobs on tables with text, beside Polars."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from bench_jobs import Job


def readings(rows: int) -> pl.DataFrame:
    rng = np.random.default_rng(rows)
    cities = pl.Series([f"city-{number * 7919 % 10**5}" for number in range(300)])
    return pl.DataFrame(
        {
            "id": np.arange(rows),
            "city": cities.gather(rng.integers(0, len(cities), rows)),
            "t": np.round(rng.normal(15, 9, rows), 3),
            "load": rng.random(rows),
        }
    )


def write_floats(path: Path, scale: int) -> None:
    values = np.random.default_rng(0).standard_normal((2_000_000 * scale, 10))
    pl.DataFrame(values).write_csv(path)


TABLE_WRITERS: dict[str, Callable[[Path, int], None]] = {
    "readings.csv": lambda path, scale: readings(6_000_000 * scale).write_csv(path),
    "readings.jsonl": lambda path, scale: readings(3_000_000 * scale).write_ndjson(path),
    "columns.csv": write_floats,
}


def table_jobs() -> list[Job]:
    def polars(query: str) -> dict[str, str]:
        return {"Polars": f"result = x.{query}.collect().to_numpy().squeeze()"}

    by_group = "group_by('city').mean().sort('city').drop('city')"
    return [
        Job(
            "mean by group, CSV",
            1,
            'g = groupby(x, "city").mean(); stack([g.id, g.t, g.load], 1)',
            {"x": "readings.csv"},
            polars(by_group),
            tolerance=1e-12,
            streams=False,
        ),
        Job(
            "mean of a field, JSON Lines",
            1,
            "mean(x.t)",
            {"x": "readings.jsonl"},
            polars("select('t').mean()"),
            tolerance=1e-12,
            streams=False,
        ),
        Job(
            "column means, CSV",
            2,
            "mean(x, 0)",
            {"x": "columns.csv"},
            polars("mean()"),
            tolerance=1e-9,
            streams=False,
        ),
    ]
