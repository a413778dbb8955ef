-- make test-octave-install: an ordinary user gets the source by each route, types the manual's
-- commands, deletes the source, and then uses the package. CFLAGS and CXXFLAGS are passed on.
local User = require "spec.install.user"
local cl = require "switchcl"
local shell = require "spec.support.shell"

local RELEASE = "switchcl-" .. cl.version
local TARBALL = ("%s/dist/%s.tar.gz"):format(shell.build, RELEASE)
local COMMANDS = shell.read "docs/octave.md":match "```sh\nsudo apt [^\n]*\n(.-)```"

-- Each starts with the archive unpacked, and leaves the source in "my source".
local ROUTES = {
  { "the source archive #archive", 'mv "$RELEASE" "my source"' },
  { "a git URL #git", [[
    (cd "$RELEASE" && git init -q && git add . && git -c user.name=spec -c user.email= commit -qm a)
    git clone -q "file://$PWD/$RELEASE" "my source"]] },
}

local SCRIPT = [[
  pkg load switchcl
  warning ("error", "switchcl:host-fallback");
  A = single (magic (6) + 100 * eye (6));
  G = gpuArray (A);
  for f = {@(x) x * x', @(x) x \ x(:, 1:2).^2, @fft}
    result = f{1} (G);
    assert (isgpuarray (result));
    assert (norm (gather (result) - f{1} (A)) <= 1e-5 * norm (f{1} (A)));
  endfor
  disp (readlink (sprintf ("/proc/%d/exe", switchcl_use ().worker)));
]]

for _, route in ipairs(ROUTES) do
  local name, fetch = table.unpack(route)
  it("the Octave package works when installed from " .. name, function()
    local user = User.new()
    finally(function() user:remove() end)
    shell.write(user.home .. "/source.tar.gz", shell.read(TARBALL))
    shell.write(user.home .. "/script.m", SCRIPT)
    local env = { RELEASE = RELEASE, SWITCHCL_RUNTIME = "pocl", CFLAGS = os.getenv "CFLAGS",
      CXXFLAGS = os.getenv "CXXFLAGS" }
    user:run("tar -xzf source.tar.gz\n" .. fetch, env)
    assert.matches("\n  PASS +[1-9]%d*\n  FAIL +0\n", user:run('cd "my source"\n' .. COMMANDS, env))
    user:run('rm -rf "$RELEASE" "my source"', env)

    local worker = user:run("octave-cli --no-history script.m", env)
    assert.equal(user.home .. "/", worker:sub(1, #user.home + 1), worker)
    user:run "octave-cli --no-history --eval 'pkg uninstall -local switchcl'"
    assert.equal("", user:run "find . -name 'libswitchcl*' -o -name '*.oct'")
  end)
end
