name: tama
description: Finds code that copies a coding agent's credential store.

inputs:
  path:
    description: The folder or file to scan.
    default: .
  diff:
    description: Read only what this range changes, such as origin/main...HEAD. Needs fetch-depth 0.
  baseline:
    description: A file of accepted findings, from tama scan --write-baseline.
  shard:
    description: K/N, for a matrix.
  sarif:
    description: Also write SARIF to this file, for github/codeql-action/upload-sarif.

runs:
  using: composite
  steps:
    - name: Name the sources
      id: sources
      shell: bash
      run: echo "digest=$(sh "$GITHUB_ACTION_PATH/../get-tama.sh" --digest)" >>"$GITHUB_OUTPUT"

    # Saved at once, and not when the job ends, since a finding fails the job.
    - uses: actions/cache/restore@v5
      id: cache
      with:
        path: ${{ runner.temp }}/tama
        key: tama-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}

    - name: Get tama
      id: tama
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: |
        export TAMA_RELEASES=$GITHUB_SERVER_URL/$REPOSITORY/releases/download
        program=$(sh "$GITHUB_ACTION_PATH/../get-tama.sh" --install-libraries "$RUNNER_TEMP/tama")
        echo "bin=${program%/*}" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/save@v5
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/tama
        key: ${{ steps.cache.outputs.cache-primary-key }}

    # The inputs go through the environment, so that none is ever read as shell.
    - name: Scan
      shell: bash
      env:
        TAMA_BIN: ${{ steps.tama.outputs.bin }}
        TAMA_PATH: ${{ inputs.path }}
        TAMA_DIFF: ${{ inputs.diff }}
        TAMA_BASELINE: ${{ inputs.baseline }}
        TAMA_SHARD: ${{ inputs.shard }}
        TAMA_SARIF: ${{ inputs.sarif }}
      run: PATH="$TAMA_BIN:$PATH" sh "$GITHUB_ACTION_PATH/scan.sh"
