FROM node:22-bookworm-slim AS frontend
WORKDIR /src/cortex-frontend
COPY cortex-frontend/package.json cortex-frontend/package-lock.json cortex-frontend/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY cortex-frontend ./
RUN npm run build

FROM python:3.11-slim-bookworm AS packages
WORKDIR /src
COPY requirements.txt ./
RUN python -m venv /opt/cortex \
    && /opt/cortex/bin/pip install --no-cache-dir --no-deps --requirement requirements.txt
COPY . ./
COPY --from=frontend /src/cortex-frontend/dist cortex-api/cortex_api/static
# The hook would build the front end again.
RUN HATCH_BUILD_NO_HOOKS=1 /opt/cortex/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home cortex \
    && install -d -o cortex -g cortex -m 700 /var/lib/cortex /var/cache/cortex
COPY --from=packages /opt/cortex /opt/cortex
ENV PATH=/opt/cortex/bin:$PATH CORTEX_HOME=/var/lib/cortex CORTEX_CACHE=/var/cache/cortex
USER 10001
WORKDIR /home/cortex
EXPOSE 8001
CMD ["cortex", "serve", "--host", "0.0.0.0", "--port", "8001"]
