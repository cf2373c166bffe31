name: branchsmith check
description: Fails the job when torch.compile changes what your scripts do.

inputs:
  paths:
    description: Scripts or folders of scripts, one per line.
  backend:
    description: A registered backend or module:callable. By default, the one each script asks for.
  python:
    description: The interpreter whose torch is tested, as a path or a name on the job's PATH.
    default: python
  baseline:
    description: A file of graph breaks and recompiles that must not get worse.
  explore:
    description: Whether to search for inputs that reach untaken branches (true or false).
    default: "false"
  junit:
    description: Where to write a JUnit XML report.
  args:
    description: Further arguments of `branchsmith check`. Quote any that holds a space.

runs:
  using: composite
  steps:
    - name: branchsmith check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BACKEND: ${{ inputs.backend }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_EXPLORE: ${{ inputs.explore }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_ARGS: ${{ inputs.args }}
