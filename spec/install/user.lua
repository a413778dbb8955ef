-- Somebody who is not root, with a home folder outside the checkout and nothing in the environment
-- that leads to the build.
local assert = require "luassert"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local User = {}
User.__index = User

local BECOME = shell.run "id -u" == "0\n" and "setpriv --reuid 65534 --regid 65534 --clear-groups"

function User.new()
  local home = shell.run "mktemp -d /tmp/switchcl-spec.XXXXXX":match "^(/tmp/%S+)\n$"
  if BECOME then assert.same({ "", 0 }, { shell.run("chown 65534:65534 " .. home) }) end
  return setmetatable({ home = assert(home) }, User)
end

function User:remove() shell.run("rm -rf " .. self.home) end

-- Runs shell commands in the home folder, and returns their output. They must succeed.
function User:run(commands, env)
  -- Mesa takes the home from /etc/passwd, and without a cache needs seconds to start.
  local settings = { "HOME=" .. self.home, "PATH=/usr/local/bin:/usr/bin:/bin",
    "RUSTICL_ENABLE=llvmpipe", "MESA_SHADER_CACHE_DIR=" .. self.home }
  for name, value in pairs(env or {}) do
    settings[#settings + 1] = name .. "=" .. shell.quote(value)
  end
  local output, status = shell.run(("cd %s && timeout -k 5 600 %s env -i %s sh -ec %s")
    :format(self.home, BECOME or "", table.concat(settings, " "), shell.quote(commands)))
  assert.equal(0, status, output)
  return output
end

local SCRIPT = [[
  local cl = require "switchcl"
  local dev = assert(cl.open())
  local a = dev:array { { 1, 2 }, { 3, 4 } }
  local x = cl.linalg.solve(a, dev:array { 17, 39 })
  local spectrum = cl.fft.fft(dev:array { 1, 2, 3, 5 })
  print(("product %g, solution %.3f %.3f, spectrum %.3f %.3f")
    :format((a * a):get(2, 2), x[1], x[2], spectrum[2].re, spectrum[2].im))
  print(io.open("/proc/" .. dev.worker .. "/maps"):read "*a")]]

local function lua_paths(prefix, version)
  local scripts = ("%s/share/lua/%s/"):format(prefix, version)
  return { LUA_PATH = ("%s?.lua;%s?/init.lua;;"):format(scripts, scripts),
    LUA_CPATH = ("%s/lib/lua/%s/?.so;;"):format(prefix, version) }
end

-- What every installation must do: GEMM, a solve and an FFT from Lua, and `tune` and `run` from the
-- command.
function User:try(prefix, runtime, lua)
  lua = lua or "lua5.4"
  local env = lua_paths(prefix, lua:match "lua(5%.%d)$" or "5.1")
  env.SWITCHCL_RUNTIME = runtime
  local output = self:run(lua .. " -e " .. shell.quote(SCRIPT), env)
  expect.text(output, "product 22, solution 5.000 6.000, spectrum -2.000 3.000\n")
  assert.equal(prefix .. "/lib/", output:match " (/[^\n]*)/worker\n":sub(1, #prefix + 5))

  local function command(arguments)
    return self:run(shell.quote(prefix .. "/bin/switchcl") .. " " .. arguments,
      { SWITCHCL_RUNTIME = runtime, SWITCHCL_LUA = lua ~= "lua5.4" and lua or nil })
  end
  expect.text(command "tune --backend native --shape 8 --trials 2", "8x8x8", "2 trials, 2 ok")
  assert.matches("^Platform #0: Oclgrind\n", command "run --runtime oclgrind-rt -- clinfo -l")
end

-- `require` must succeed, and `open` must say what to install.
function User:try_without_runtime(prefix)
  local env = lua_paths(prefix, "5.4")
  env.OCL_ICD_VENDORS, env.SWITCHCL_WELL_KNOWN = self:run "mktemp -d -p ~":match "%S+", "0"
  expect.text(self:run([[lua5.4 -e 'print(require "switchcl".open())']], env),
    "nil\tswitchcl: runtime: ", "pocl-opencl-icd")
end

return User
