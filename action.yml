name: tfpf-ls
description: Annotate mistakes in a terraform-plugin-framework provider, and stop breaking schema changes.

inputs:
  working-directory:
    description: The folder of the provider's go.mod.
    default: .
  base:
    description: >-
      The git revision to compare with. On a pull request or in a merge queue it defaults to the merge base, which
      needs a checkout with fetch-depth 0. Without one, every finding is reported and schemas are not compared.
    default: ""
  only-new:
    description: Whether to report only the findings that the base does not have.
    default: "true"
  fail-on:
    description: The least severe finding that fails the job, one of error, warning, hint or never.
    default: error
  breaking:
    description: What a breaking schema change does, one of fail, report or skip.
    default: fail
  args:
    description: More arguments for tfpf-ls check, separated by spaces. Any --tags among them go to tfpf-ls diff too.
    default: ""

runs:
  using: composite
  steps:
    - name: Build tfpf-ls
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GOTOOLCHAIN: auto # the provider's Go may be older than the one that tfpf-ls needs
        GOWORK: "off"
        GOFLAGS: -mod=readonly
      run: |
        if ! command -v go >/dev/null; then
          echo "::error::tfpf-ls needs Go: run actions/setup-go first"
          exit 2
        fi
        GOBIN="$RUNNER_TEMP/tfpf-ls" go install ./cmd/tfpf-ls
        echo "$RUNNER_TEMP/tfpf-ls" >>"$GITHUB_PATH"

    - name: Check the provider
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        ONLY_NEW: ${{ inputs.only-new }}
        FAIL_ON: ${{ inputs.fail-on }}
        BREAKING: ${{ inputs.breaking }}
        MORE: ${{ inputs.args }}
        QUEUE_BRANCH: ${{ github.event.merge_group.base_ref }}
      run: |
        refuse() { echo "::error::$1"; exit 2; }
        [[ $ONLY_NEW =~ ^(true|false)$ ]] || refuse "only-new must be true or false"
        [[ $BREAKING =~ ^(fail|report|skip)$ ]] || refuse "breaking must be fail, report or skip"
        # A merge group is compared with its branch, not with its parent: the queue may merge what is ahead on this run's word.
        branch=${GITHUB_BASE_REF:-${QUEUE_BRANCH#refs/heads/}}
        if [[ -z $BASE && -n $branch && ($ONLY_NEW == true || $BREAKING != skip) ]]; then
          BASE=$(git merge-base "origin/$branch" HEAD) ||
            refuse "this clone lacks the pull request's base: give actions/checkout fetch-depth: 0"
        fi

        read -ra args <<<"${MORE//$'\n'/ }"
        diff_args=(--format markdown) previous=
        for arg in "${args[@]}"; do
          if [[ $previous == --tags || $arg == --tags=* ]]; then
            diff_args+=(--tags "${arg#--tags=}")
          fi
          previous=$arg
        done
        if [[ -n $BASE && $ONLY_NEW == true ]]; then
          args+=(--new-from-rev "$BASE")
        fi
        checked=0 compared=0
        tfpf-ls check --format github --fail-on "$FAIL_ON" "${args[@]}" || checked=$?

        if [[ -n $BASE && $BREAKING != skip ]]; then
          tfpf-ls diff "${diff_args[@]}" -- "$BASE" | tee -a "$GITHUB_STEP_SUMMARY" || compared=$?
        fi
        if [[ $compared == 1 && $BREAKING == report ]]; then
          echo "::warning title=tfpf-ls diff::The schema has breaking changes: see the job summary."
          compared=0
        elif [[ $compared == 1 ]]; then
          echo "::error title=tfpf-ls diff::The schema has breaking changes: see the job summary."
        fi
        exit $((checked > compared ? checked : compared))
