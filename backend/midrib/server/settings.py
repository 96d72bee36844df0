"""Settings, read from the environment as `MIDRIB_*`."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AnyHttpUrl, BeforeValidator, Field, SecretStr

from midrib.models.settings import ModelSettings

LogLevel = Literal["info", "warning", "error"]


class Settings(ModelSettings):
    data_dir: Path = Path("midrib-data")
    database_url: str | None = None
    broker_url: str | None = None
    storage_url: str | None = None
    base_url: AnyHttpUrl | None = None
    admin_password: SecretStr | None = None
    workers: int = Field(default=min(os.cpu_count() or 1, 4), ge=1)
    models: bool = True
    cached_embeddings: int = Field(default=32, ge=1)
    training_effort: float = Field(default=1, gt=0, le=100)
    lease_seconds: int = Field(default=300, ge=1)
    job_hold_seconds: int = Field(default=30, ge=2)
    api_processes: int = Field(default=1, ge=1)
    trusted_proxies: str = "127.0.0.1,::1"
    log_level: Annotated[LogLevel, BeforeValidator(str.lower)] = "warning"

    @property
    def embedded_database(self) -> Path:
        return self.data_dir.resolve() / "midrib.db"

    @property
    def storage_location(self) -> str | Path:
        return self.storage_url or self.data_dir.resolve() / "files"

    @property
    def lease(self) -> timedelta:
        return timedelta(seconds=self.lease_seconds)

    @property
    def job_hold(self) -> timedelta:
        """How long a silent worker keeps its job.

        A live worker extends the hold well before then.
        """
        return timedelta(seconds=self.job_hold_seconds)

    @property
    def base_path(self) -> str:
        """The path that a proxy serves the site under, with no trailing slash."""
        return (self.base_url.path or "").rstrip("/") if self.base_url else ""
