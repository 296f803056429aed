"""Background work."""

from typing import Annotated

from fastapi import APIRouter, Query

from notegrove.api.calls import Call
from notegrove.contract.jobs import EnrichReply, EnrichRequest, JobListing, JobPage, Retried, Retry
from notegrove.evolve import backlog
from notegrove.recall import browse

router = APIRouter(prefix="/v1", tags=["jobs"])


@router.get("/jobs")
async def list_jobs(call: Call, query: Annotated[JobListing, Query()]) -> JobPage:
    """Jobs that wait, run or have failed, with the cause."""
    return await browse.list_jobs(call.reading(query.namespace), query)


@router.post("/jobs/retry")
async def retry_jobs(call: Call, request: Retry) -> Retried:
    """Runs jobs that failed or were put off again, now."""
    return await backlog.retry(call.writing(request.namespace), request)


@router.post("/enrich")
async def enrich(call: Call, request: EnrichRequest) -> EnrichReply:
    """Applies the configured LLM to the notes that it has not seen, or says what that would cost."""
    return await backlog.apply_model(call.writing(request.namespace), request, call.actor)
