-- Octave, with the package installed into an empty home folder. Spec files that run side by side
-- share one installation, since compiling it takes longer than they do. Each has its own records.
local assert = require "luassert"
local cl = require "switchcl"
local shell = require "spec.support.shell"

local octave = { home = shell.build .. "/spec/scratch/octave home" }

-- `pkg install` runs a make of its own, which has no part in ours. Unoptimised is quicker.
local AT_HOME = "env -u XDG_CONFIG_HOME -u MAKEFLAGS -u MAKELEVEL CXXFLAGS=-O0 HOME="
  .. shell.quote(octave.home) .. " "
local OCTAVE = "octave-cli --quiet --no-init-file --no-history "

local installed

local function install()
  local package = ("%s/switchcl-%s.tar.gz"):format(shell.build, cl.version)
  local once = ('[ -e "$HOME/installed" ] || { %s --eval %s && touch "$HOME/installed"; }'):format(
    OCTAVE, shell.quote(('pkg ("install", "-local", %q)'):format(package)))
  local home = shell.quote(octave.home)
  local output, status = shell.run(("unset XDG_DATA_HOME; mkdir -p %s && %s flock %s sh -c %s")
    :format(home, AT_HOME, home, shell.quote(once)))
  assert.equal(0, status, output)
  assert.equal("", output)
  installed = true
end

-- The command line that runs a script after `pkg load`.
function octave.command(script)
  if not installed then install() end
  local path = shell.write(shell.folder() .. "/script.m", "pkg load switchcl\n" .. script)
  return AT_HOME .. OCTAVE .. "--path spec/octave " .. shell.quote(path)
end

-- Runs a script that must end well, by default on Oclgrind, which builds fastest. Returns what it
-- printed, less the lines of the checks that passed, and the number of those.
function octave.run(script, env)
  env = env or {}
  env.SWITCHCL_RUNTIME = env.SWITCHCL_RUNTIME or "oclgrind"
  local limit = os.getenv "SWITCHCL_SPEC_WIDE" and 7200 or 600 -- only to end a hang
  local command = ("timeout -k 5 %d %s"):format(limit, octave.command(script))
  local output, status = shell.run(command, env)
  local rest, passed = output:gsub("%f[^\n\0]same\n", "")
  assert.equal(0, status, rest)
  assert.is_nil(rest:find "DIFFERS", rest)
  return rest, passed
end

return octave
