FROM python:3.13-slim AS build

RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
# The CPU build of PyTorch is gigabytes smaller. Pass --build-arg TORCH_BACKEND=cu128 for a GPU.
ARG TORCH_BACKEND=cpu
RUN uv venv /opt/notegrove \
    && uv pip install --python /opt/notegrove --no-cache --compile-bytecode --torch-backend "$TORCH_BACKEND" .

FROM python:3.13-slim

# A new volume takes its owner from the directory that it is mounted on.
RUN useradd --create-home --uid 1000 notegrove \
    && install --directory --owner notegrove --group notegrove /cache /data
COPY --from=build /opt/notegrove /opt/notegrove
ENV PATH=/opt/notegrove/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NOTEGROVE_LOG_FORMAT=json \
    NOTEGROVE_DATA_DIR=/data \
    NOTEGROVE_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
USER notegrove
WORKDIR /home/notegrove
VOLUME ["/cache", "/data"]
EXPOSE 8765

# The first start downloads the models. The empty ProxyHandler keeps the probe off any proxy.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m \
    CMD ["python", "-c", "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8765/readyz')"]
CMD ["notegrove", "serve", "--host", "0.0.0.0"]
