#!/bin/sh
# The container's entry: runs `employee ARGUMENTS` as a plain user, with all its state in EMPLOYEE_DISK.
set -eu

# The console would refuse too, but the orchestrator would go on without it.
token=${EMPLOYEE_WEB_TOKEN:-}
if [ ${#token} -lt 16 ]; then
    echo "Set EMPLOYEE_WEB_TOKEN to 16 random characters or more. It is the console's password." >&2
    exit 2
fi

# The machine's id, the settings and the cache all lie under the home folder.
cd "${EMPLOYEE_DISK:-/data}"
export HOME="$PWD" VAULT_PATH="$PWD/vault" EMPLOYEE_WEB_LISTEN="0.0.0.0:${PORT:-8000}"

# A new disk belongs to root, and so does what was copied onto it.
plain='env'
if [ "$(id -u)" = 0 ]; then
    find . -xdev ! -user 1000 -exec chown -h 1000:1000 {} +
    plain='setpriv --reuid 1000 --regid 1000 --clear-groups --no-new-privs'
fi

[ -f vault/Company_Handbook.md ] || $plain employee init
exec $plain employee "$@"
