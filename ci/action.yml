name: mnemo
description: Refuse a change that breaks a reference, rewrites a ledger or cites a missing decision.

inputs:
  workspace:
    description: The folder that holds mnemosyne.toml.
    default: "."
  all:
    description: Set to "true" to enforce inherited findings too.
    default: "false"
  sarif:
    description: Also write every finding, inherited ones too, to this file, as SARIF.
    default: ""
  languages:
    description: Set to "true" to install the extra grammars.
    default: "false"
  token:
    description: Used only to fetch the base, when the checkout kept no credentials.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Name the environment
      id: environment
      shell: bash
      env:
        MNEMO_LANGUAGES: ${{ inputs.languages }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh" --key
    - name: Keep the environment
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/mnemo-environment
        key: mnemo-environment-${{ steps.environment.outputs.key }}
    - name: Keep mnemo's cache
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/mnemo-cache
        key: mnemo-cache-${{ steps.environment.outputs.key }}-${{ inputs.workspace }}-${{ github.sha }}
        restore-keys: mnemo-cache-${{ steps.environment.outputs.key }}-${{ inputs.workspace }}-
    - name: Install mnemo
      shell: bash
      env:
        MNEMO_LANGUAGES: ${{ inputs.languages }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - name: Check the change
      shell: bash
      env:
        MNEMO_WORKSPACE: ${{ inputs.workspace }}
        MNEMO_ALL: ${{ inputs.all }}
        MNEMO_SARIF: ${{ inputs.sarif }}
        MNEMO_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
