"""API keys. These routes need the service's own key."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.curation import Paged
from notegrove.contract.keys import ApiKey, CreatedKey, KeyPage, NewKey


async def _needs_admin(call: Call) -> None:
    """Before the request's fields are looked at."""
    call.grant.check_admin()


router = APIRouter(route_class=Route, prefix="/v1", tags=["keys"], dependencies=[Depends(_needs_admin)])


@router.post("/keys")
async def create_key(call: Call, request: NewKey) -> CreatedKey:
    """Makes a key for some namespaces. Its secret is in this reply and nowhere else."""
    return await call.admin.create_key(request)


@router.get("/keys")
async def list_keys(call: Call, query: Annotated[Paged, Query()]) -> KeyPage:
    """Keys, oldest first, without their secrets."""
    return await call.admin.keys(query)


@router.delete("/keys/{key_id}")
async def revoke_key(call: Call, request: Request, key_id: str) -> ApiKey:
    """Revokes a key. Every process refuses it within two seconds."""
    key = await call.admin.revoke_key(key_id)
    request.app.state.keyring.forget()
    return key
