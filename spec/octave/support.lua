-- Octave, with the package installed into an empty home folder. Spec files that run side by side
-- share one installation, since compiling it takes longer than they do. Each has its own records.
local assert = require "luassert"
local cl = require "switchcl"
local shell = require "spec.support.shell"

-- `make test-octave` names the prefix of an Octave here, and there the library is compiled from the
-- package's source. Otherwise the package takes this build of it.
local PREFIX = os.getenv "SWITCHCL_SPEC_OCTAVE"
-- `make test-octave-asan` gives the flags with which this build of the library was instrumented.
local SANITIZE = os.getenv "SWITCHCL_SPEC_SANITIZE"

local octave = {
  home = shell.build .. "/spec/scratch/octave home" .. (PREFIX and PREFIX:gsub(".*/", " ") or ""),
  package = ("%s/switchcl-%s.tar.gz"):format(shell.build, cl.version),
}

local function settings()
  if not PREFIX then -- unoptimised is quicker
    return ("CXXFLAGS=%s SWITCHCL_PREFIX=%s"):format(shell.quote(SANITIZE or "-O0"),
      shell.quote(shell.build))
  end
  -- conda-forge's Octave takes these two from an activated environment.
  return ("OCTAVE_HOME=%s CXX=%s"):format(shell.quote(PREFIX), shell.quote(PREFIX .. "/bin/g++"))
end

-- `pkg install` runs a make of its own, which has no part in ours.
local AT_HOME = ("env -u XDG_CONFIG_HOME -u MAKEFLAGS -u MAKELEVEL %s HOME=%s "):format(settings(),
  shell.quote(octave.home))
local PROGRAM = PREFIX and PREFIX .. "/bin/octave-cli" or SANITIZE and "spec/octave/sanitized.sh"
local OCTAVE = shell.quote(PROGRAM or "octave-cli") .. " --quiet --no-init-file --no-history "

local installed

local function install()
  local once = ('[ "$HOME/installed" -nt %s ] || { %s --eval %s && touch "$HOME/installed"; }')
    :format(shell.quote(octave.package), OCTAVE,
      shell.quote(('pkg ("install", "-local", %q)'):format(octave.package)))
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
  return AT_HOME .. OCTAVE .. '--path "$PWD/spec/octave" ' .. shell.quote(path)
end

-- Runs a script that must end well, by default on Oclgrind, which builds fastest. Returns what it
-- printed, less the lines of the checks that passed, and the number of those.
function octave.run(script, env)
  env = env or {}
  env.SWITCHCL_RUNTIME = env.SWITCHCL_RUNTIME or "oclgrind"
  local long = os.getenv "SWITCHCL_SPEC_WIDE" or os.getenv "SWITCHCL_THOROUGH"
  local limit = long and 7200 or 600 -- only to end a hang
  local command = ("timeout -k 5 %d %s"):format(limit, octave.command(script))
  local output, status = shell.run(command, env)
  local rest, passed = output:gsub("%f[^\n\0]same\n", "")
  assert.equal(0, status, rest)
  assert.is_nil(rest:find "DIFFERS", rest)
  return rest, passed
end

octave.NO_FALLBACK = 'warning ("error", "switchcl:host-fallback");\n'

-- Runs a file of spec/octave/suites after `preamble`. At least `least` checks must run, and pass.
function octave.suite(name, least, preamble)
  local script = (preamble or "") .. shell.read("spec/octave/suites/" .. name .. ".m")
  local env = { SWITCHCL_RUNTIME = os.getenv "SWITCHCL_SPEC_RUNTIME" }
  local output, passed = octave.run(script, env)
  assert.equal("", output)
  assert.is_true(passed >= least, passed .. " checks ran")
end

-- One of examples/octave, and the same with every gpuArray and gather taken out.
function octave.example(name)
  local script = shell.read(("examples/octave/%s.m"):format(name))
  return script, (script:gsub("gpuArray[. ]", ""):gsub("gather ", ""))
end

octave.EXAMPLES = { "k_means", "spectral_pde", "least_squares", "image_filter", "monte_carlo" }

return octave
