"""Signs in with a cloud's own library, which finds the credentials and renews them. Each is an extra."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from threading import Lock
from typing import Any

from yarl import URL

from goldgate.phrasing import one_line, shorten
from goldgate.redaction import redact
from goldgate.targets.base import TargetError
from goldgate.targets.credentials import hide_secret


class CloudAuth(ABC):
    name: str
    extra: str
    module: str
    advice: str

    def __init__(self) -> None:
        self._lock = Lock()
        self._source: Callable[[], Any] | None = None
        self._newest: Any = None

    @property
    def is_installed(self) -> bool:
        try:
            return find_spec(self.module) is not None
        except ModuleNotFoundError:
            return False

    async def credential(self, refused: Any = None) -> Any:
        """One that is good now. Signs in afresh if the library still holds the `refused` one."""
        try:
            credential = await asyncio.to_thread(self._current, refused)
        except Exception as error:  # The libraries share no base class, and let those of others through.
            reason = one_line(shorten(redact(str(error)), 400))
            if self._may_pass(error):
                raise TargetError(
                    "transport", f"cannot renew {self.name}: {reason}", retryable=True
                ) from None
            raise TargetError("authentication", f"cannot get {self.name}: {reason} ({self.advice})") from None
        for secret in self._secrets(credential):
            hide_secret(secret, self.name)
        return credential

    def _current(self, refused: Any) -> Any:
        # Calls that start together wait for one token.
        with self._lock:
            if self._source is None or (refused is not None and refused == self._newest):
                self._source = self._sign_in()
            self._newest = self._source()
            return self._newest

    def sign(
        self, credential: Any, method: str, url: URL, headers: Mapping[str, str], body: bytes | None
    ) -> dict[str, str]:
        return {**headers, "Authorization": f"Bearer {credential}"}

    @abstractmethod
    def _sign_in(self) -> Callable[[], Any]:
        """A function that gives the current credential. Both may block."""

    def _secrets(self, credential: Any) -> list[str]:
        return [credential]

    def _may_pass(self, error: Exception) -> bool:
        """Credentials that worked earlier in the run are more likely out of reach than wrong."""
        return self._newest is not None or getattr(error, "retryable", False) is True


class AwsAuth(CloudAuth):
    name = "AWS credentials"
    extra = "bedrock"
    module = "botocore"
    advice = "run `aws sso login`, or set AWS_PROFILE or AWS_BEARER_TOKEN_BEDROCK"

    def __init__(self, region: str | None = None) -> None:
        super().__init__()
        self.region = region

    def profile_region(self) -> str | None:
        """Raises ValueError for a profile that cannot be read."""
        from botocore.exceptions import BotoCoreError
        from botocore.session import Session

        try:
            return Session().get_config_variable("region") or None
        except BotoCoreError as error:
            raise ValueError(str(error)) from None

    def _sign_in(self) -> Callable[[], Any]:
        from botocore.session import Session

        credentials = Session().get_credentials()
        if credentials is None:
            raise LookupError("none were found")
        return lambda: credentials.get_frozen_credentials()

    def _secrets(self, credential: Any) -> list[str]:
        return list(filter(None, (credential.secret_key, credential.token)))

    def sign(
        self, credential: Any, method: str, url: URL, headers: Mapping[str, str], body: bytes | None
    ) -> dict[str, str]:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        request = AWSRequest(method, str(url.with_query(None)), dict(headers), body, dict(url.query))
        SigV4Auth(credential, "bedrock", self.region).add_auth(request)
        return dict(request.headers.items())


class GoogleAuth(CloudAuth):
    name = "Google credentials"
    extra = "vertex"
    module = "google.auth"
    advice = "run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS"
    _quota_project: str | None = None

    def _sign_in(self) -> Callable[[], Any]:
        import google.auth
        from google.auth.transport.requests import Request

        credentials, _ = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
        self._quota_project = credentials.quota_project_id

        def token() -> Any:
            if not credentials.valid:
                credentials.refresh(Request())
            return credentials.token

        return token

    def sign(
        self, credential: Any, method: str, url: URL, headers: Mapping[str, str], body: bytes | None
    ) -> dict[str, str]:
        billed = {"x-goog-user-project": self._quota_project} if self._quota_project else {}
        return billed | super().sign(credential, method, url, headers, body)


class EntraAuth(CloudAuth):
    name = "Entra credentials"
    extra = "azure"
    module = "azure.identity"
    advice = "run `az login`, or set AZURE_OPENAI_API_KEY"

    def __init__(self, scope: str) -> None:
        super().__init__()
        self._scope = scope

    def _sign_in(self) -> Callable[[], Any]:
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider

        # It would print each failure that it also raises.
        logging.getLogger("azure.identity").addHandler(logging.NullHandler())
        token: Callable[[], str] = get_bearer_token_provider(DefaultAzureCredential(), self._scope)
        return token
