FROM python:3.11-slim AS build
ARG PIP_INDEX_URL
ENV PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock ./
RUN python -m venv /opt/papersearch \
    && /opt/papersearch/bin/pip install --no-cache-dir --require-hashes -r requirements.lock
COPY . ./
RUN /opt/papersearch/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home papersearch \
    && install -d -o papersearch -g papersearch /data
COPY --from=build /opt/papersearch /opt/papersearch
ENV PATH=/opt/papersearch/bin:$PATH \
    HOME=/home/papersearch \
    PAPERSEARCH_HOME=/data/home \
    PAPERSEARCH_CACHE=/data/cache \
    PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /home/papersearch
EXPOSE 8000
CMD ["papersearch", "serve", "--host", "0.0.0.0"]
