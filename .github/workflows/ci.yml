name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  suite:
    name: Tests on Elasticsearch
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements-dev.lock
      - run: make lint
      - name: Make sure that the suite will not fall back on the local node
        run: .venv/bin/python -c 'from tests.support.engine import docker_answers; assert docker_answers()'
      - run: make test

  stack:
    name: Smoke test of the compose stack
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: make up PAPERS=examples/listing.txt
      - name: Use the stack
        run: |
          # shellcheck disable=SC1091
          source .env

          token=$(docker compose exec -T worker papersearch user token admin < /dev/null)

          # call WHO PATH [CURL OPTION...] prints the status and leaves the body in ./body.
          call() {
            local base login=()
            case $1 in
              site) base=http://127.0.0.1:8000 login=(--header "Authorization: Bearer $token") ;;
              visitor) base=http://127.0.0.1:8000 ;;
              kibana) base=http://127.0.0.1:5601 login=(--user "elastic:$STACK_ELASTIC_PASSWORD") ;;
              reader) base=http://127.0.0.1:9200 login=(--user "papersearch_reader:$STACK_READER_PASSWORD") ;;
              writer) base=http://127.0.0.1:9200 login=(--user "papersearch_writer:$STACK_WRITER_PASSWORD") ;;
              stranger) base=http://127.0.0.1:9200 ;;
            esac
            curl --silent --show-error --max-time 60 --output body --write-out '%{http_code}' \
              --header 'kbn-xsrf: true' "${login[@]}" "${@:3}" "$base$2"
          }
          expect() {
            local status
            status=$(call "${@:2}")
            echo "$2 $3: $status"
            [[ $status == "$1" ]] || { echo "Expected $1."; cat body; exit 1; }
          }

          papers=$(docker compose exec -T worker sh -c 'cat > /tmp/listing.txt && papersearch parse /tmp/listing.txt' < examples/listing.txt | wc -l)
          expect 200 visitor /healthz
          expect 401 visitor /api/search
          expect 200 site /api/search
          jq -e --argjson papers "$papers" '.total == $papers and .total > 0' body
          expect 200 site '/?q=laundry'
          grep -q 'Milo Vantreck' body

          test "$(docker compose exec -T web printenv ELASTICSEARCH_USERNAME < /dev/null)" = papersearch_reader
          test "$(docker compose exec -T web id -u < /dev/null)" = 1000
          expect 401 stranger /papers/_count
          expect 200 reader /papers/_count
          expect 403 reader /papers/_doc --json '{"id": "intruder"}'
          expect 403 writer /elsewhere --request PUT

          docker compose exec -T worker papersearch reindex < /dev/null
          docker compose exec -T worker papersearch doctor < /dev/null

          expect 200 kibana /api/saved_objects/_export --json \
            '{"objects": [{"type": "dashboard", "id": "papersearch-papers-dashboard"}], "includeReferencesDeep": true}'
          jq -se 'last | .exportedCount == 3 and .missingRefCount == 0' body

          make down
          make up
          expect 200 site /api/search
          jq -e --argjson papers "$papers" '.total == $papers' body
      - if: failure()
        run: docker compose logs --no-color --tail 200
