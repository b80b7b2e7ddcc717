# A GitLab job that shows tama's findings in the merge request, and fails on any.
# Set TAMA_REPOSITORY to the git URL of tama, and TAMA_REF to the tag or branch to use.
# TAMA_RELEASES may say where its releases are, if that is not GitHub.
tama:
  stage: test
  image: debian:stable-slim
  variables:
    GIT_DEPTH: "0"
  cache:
    key: tama
    paths: [.tama-cache]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates curl git make
    - git clone -q --depth 1 ${TAMA_REF:+--branch "$TAMA_REF"} "$TAMA_REPOSITORY" /tmp/tama
    - program=$(sh /tmp/tama/hooks/git/get-tama.sh --install-libraries .tama-cache)
    - export PATH="${program%/*}:$PATH"
  script:
    # A merge request is judged by the files that it changes, anything else whole.
    - set -- ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA..HEAD"}
    - tama scan --format gitlab --output gl-code-quality-report.json "$@" || [ $? = 1 ]
    - tama scan "$@"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
