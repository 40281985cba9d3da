#!/usr/bin/env bash
# Lint the wrappers, and run their tests and the workflow's in a real Galaxy on loopback.
# It needs root, planemo on PATH, and in GALAXY a Python environment with galaxy==26.1.1.
# Arguments name the files of galaxy/ to test; the default is all.

# Galaxy reaches out to the web by default, so it gets a network that has only loopback.
if [[ -z ${LOOPBACK_ONLY:-} ]]; then
    LOOPBACK_ONLY=yes exec unshare --net "$0" "$@"
fi
ip link set lo up
source "$(dirname "$0")/common.sh"
: "${GALAXY:?set it to the Python environment of Galaxy}"

fresh_folder galaxy
cp -r "$project/galaxy" tools
wrappers=$(cd tools && grep --files-with-matches '^<tool ' ./*.xml)
# shellcheck disable=SC2086
(cd tools && planemo lint --fail_level warn $wrappers)
echo "PASSED: planemo lint"
# Only the Tool Shed could say whether the version has been raised.
planemo shed_lint --fail_level warn --skip version_bumped tools
# Another type of CPU rounds otherwise, so only here can the windows be held to be the same.
run_expected
cp "$expected/north/windows.tsv" tools/test-data/expected.windows.tsv
sed --in-place 's/sim_size/diff/' tools/run.xml tools/sweepflow.gxwf-tests.yml

{
    echo '<toolbox>'
    echo "<tool file=\"$(find "$GALAXY" -path '*/bundled/data_source/upload.xml')\"/>"
    for wrapper in $wrappers; do echo "<tool file=\"$PWD/tools/$wrapper\"/>"; done
    echo '</toolbox>'
} > toolbox.xml
echo '<tables/>' > tables.xml
echo '<tool_sheds/>' > sheds.xml
url=http://127.0.0.1:8080
admin_key=$(python3 -c 'import secrets; print(secrets.token_hex())')
cat > galaxy.yml << END
galaxy:
  data_dir: $PWD/data
  managed_config_dir: $PWD/data
  tool_config_file: $PWD/toolbox.xml
  tool_data_table_config_path: $PWD/tables.xml
  tool_sheds_config_file: $PWD/sheds.xml
  bootstrap_admin_api_key: "$admin_key"
  admin_users: tester@example.org
  dependency_resolvers: []
  gtn_database_refresh_interval: 0
  conda_auto_init: false
  conda_auto_install: false
  involucro_auto_init: false
  enable_mulled_containers: false
  enable_celery_tasks: false
  enable_old_display_applications: false
  job_config:
    runners:
      local: {load: "galaxy.jobs.runners.local:LocalJobRunner", workers: 2}
    execution:
      default: local
      environments:
        local: {runner: local}
END

trap 'kill $(jobs -p) 2> /dev/null; wait' EXIT
VIRTUAL_ENV=$GALAXY PATH=$GALAXY/bin:$PATH galaxy-web -c galaxy.yml -b "${url#http://}" > galaxy.log 2>&1 &
wait_until 900 curl --fail --silent "$url/api/version"

post() {
    curl --fail --silent --show-error --header "x-api-key: $admin_key" --json "$2" "$url/api/$1"
}
user=$(post users "{\"username\": \"tester\", \"email\": \"tester@example.org\", \"password\": \"$admin_key\"}" |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])')
user_key=$(post "users/$user/api_key" '{}' | tr -d '"')

cd tools
# shellcheck disable=SC2086
(($#)) || set -- $wrappers sweepflow.gxwf.yml
# planemo mixes up its results when one call has both tools and a workflow.
for file in "$@"; do
    planemo test --engine external_galaxy --galaxy_url "$url" --galaxy_admin_key "$user_key" \
        --galaxy_user_key "$user_key" --no_shed_install "$file"
    echo "PASSED: in Galaxy, the tests of $file"
done
