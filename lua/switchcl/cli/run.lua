local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"

--- The folder of our libOpenCL.so.1: the C module's own in a rock, else lib/switchcl.
---@return string
local function private_folder()
  local folder = assert(compat.searchpath("switchcl.core", package.cpath)):match "^(.*)/"
  local beside = io.open(folder .. "/libOpenCL.so.1")
  if beside then beside:close() else folder = folder:gsub("lua/5%.%d/switchcl$", "switchcl") end
  if folder:find "[:;]" then
    errors.raise("unsupported", "LD_LIBRARY_PATH cannot name %s; install switchcl in a folder " ..
      "without ':' or ';'", folder)
  end
  return folder
end

--- Tries the runtime first: the program itself could only say that there is no platform.
---@param wanted string?
---@return string
local function library_of(wanted)
  local device = errors.check(core.open { runtime = wanted })
  device:close()
  return device.path
end

--- Gives an ICD loader that the program brings our private folder as its vendor folder, and no
--- other driver. switchcl's own search still uses the variables as they were.
---@param env table<string, string|false>
---@param folder string
local function govern_other_loaders(env, folder)
  if os.getenv "OCL_ICD_VENDORS" ~= (os.getenv "SWITCHCL_RUN_FOLDER" or false) then
    env.SWITCHCL_RUN_VENDORS = os.getenv "OCL_ICD_VENDORS" or ""
    env.SWITCHCL_RUN_FILENAMES = os.getenv "OCL_ICD_FILENAMES" or ""
  end
  env.SWITCHCL_RUN_FOLDER, env.OCL_ICD_VENDORS = folder, folder
  env.OCL_ICD_FILENAMES = false -- an empty one makes PyOpenCL's ocl-icd 2.3.5 overrun its heap
end

--- Has such a loader, which calls the driver itself, pass the calls through switchcl for a profile.
---@param env table<string, string|false>
---@param folder string
local function add_layer(env, folder)
  local layer, others = folder .. "/libswitchcl-icd.so", os.getenv "OPENCL_LAYERS" or ""
  if others:find(layer, 1, true) then return end
  env.OPENCL_LAYERS = layer .. (others == "" and "" or ":" .. others)
end

--- The value of SWITCHCL_RUN_ISOLATE.
---@param options { isolate: boolean?, timeout: string? }
---@return string
local function isolation(options)
  if not options.timeout then return options.isolate and "0" or "" end
  local seconds = tonumber(options.timeout) or 0
  if not (options.isolate and seconds > 0 and seconds < 1e9) then
    errors.raise("argument", "--timeout needs --isolate, and a positive number of seconds")
  end
  return ("%.0f"):format(math.ceil(1000 * seconds))
end

---@type switchcl.Command
return {
  summary = "Run an unmodified OpenCL program on one runtime.",

  configure = function(parser)
    parser:option("--runtime", "A name from `switchcl list`, an .icd file or a library.")
    parser:flag("--isolate", "Run the driver in a worker process, so that its crash is an error.")
    parser:option("--timeout", "With --isolate, the seconds that a wait for the device may take.")
    parser:option("--profile", "Write a trace of the program's OpenCL work to this file.")
      :argname "<file>"
    parser:argument("program", "The program and its arguments, after --."):args "+"
  end,

  run = function(options)
    if package.config:find "^\\" then errors.raise("unsupported", "`switchcl run` needs Linux") end
    local folder, others = private_folder(), os.getenv "LD_LIBRARY_PATH" or ""
    local env = {
      SWITCHCL_RUN_ISOLATE = isolation(options),
      SWITCHCL_RUNTIME = library_of(options.runtime),
      LD_LIBRARY_PATH = folder .. (others == "" and "" or ":" .. others),
    }
    if env.SWITCHCL_RUNTIME:find "/libOpenCL[^/]*$" then -- it may read those variables itself
      io.stderr:write("switchcl: warning: a program with an ICD loader of its own will not use ",
        env.SWITCHCL_RUNTIME, "\n")
    else
      govern_other_loaders(env, folder)
      if options.profile then add_layer(env, folder) end
    end
    if options.profile then core.profile_children(options.profile) end
    local reason, status = core.exec(env, compat.unpack(options.program))
    io.stderr:write(("switchcl: argument: cannot run %s: %s\n"):format(options.program[1], reason))
    return status
  end,
}
