#!/bin/sh
# npm's prepare script: builds the package for `npm pack`, and for an install from git.
if [ -z "${_PACOTE_NO_PREPARE_-}" ] || [ "${npm_config_global-}" != true ]; then
  exec npx -y deno@2.9.6 task -q package
fi
# A global install from git first installs its throwaway clone, and only then builds it and unpacks it over that.
# Unless it is told to copy, npm links the clone, and would report success with the link left dangling.
installed=$npm_config_global_prefix/lib/node_modules/$npm_package_name
if [ -L "$installed" ]; then
  rm "$installed" && mkdir "$installed" && cp package.json "$installed" &&
    npm install --global=false --prefix "$installed" --no-package-lock --ignore-scripts
fi
