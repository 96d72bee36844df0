"""Settings, read from the environment as `MIDRIB_*`."""

import os
from datetime import timedelta
from pathlib import Path

from pydantic import AnyHttpUrl, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MIDRIB_", env_ignore_empty=True, frozen=True)

    proposal_model: str = "facebook/detr-resnet-50"
    sam_model: str = "facebook/sam2.1-hiera-tiny"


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
    lease_seconds: int = Field(default=300, ge=1)

    @property
    def embedded_database(self) -> Path:
        return self.data_dir.resolve() / "midrib.db"

    @property
    def lease(self) -> timedelta:
        return timedelta(seconds=self.lease_seconds)

    @property
    def base_path(self) -> str:
        """The path that a proxy serves the site under, with no trailing slash."""
        return (self.base_url.path or "").rstrip("/") if self.base_url else ""
