"""Background work."""

from typing import Annotated

from fastapi import APIRouter, Query

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.jobs import EnrichReply, EnrichRequest, JobListing, JobPage, Retried, Retry

router = APIRouter(route_class=Route, prefix="/v1", tags=["jobs"])


@router.get("/jobs")
async def list_jobs(call: Call, query: Annotated[JobListing, Query()]) -> JobPage:
    """Jobs that wait, run or have failed, with the cause."""
    return await call.memory(query.namespace).jobs(query)


@router.post("/jobs/retry")
async def retry_jobs(call: Call, request: Retry) -> Retried:
    """Runs jobs that failed or were put off again, now."""
    return await call.memory(request.namespace).retry_jobs(request)


@router.post("/enrich")
async def enrich(call: Call, request: EnrichRequest) -> EnrichReply:
    """Applies the fact reader and the LLM to the notes that they have not seen, or says what that would cost."""
    return await call.memory(request.namespace).enrich(request)
