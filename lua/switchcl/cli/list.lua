local cl = require "switchcl"
local output = require "switchcl.cli.output"

---@param runtimes switchcl.Runtime[]
local function show(runtimes)
  if #runtimes == 0 then
    return print "No OpenCL runtime was found. `switchcl doctor` says what to install."
  end
  local rows = { { "RUNTIME", "DEVICE", "TYPE", "MEMORY", "NAME" } }
  for _, runtime in ipairs(runtimes) do
    for number, device in ipairs(runtime.devices) do
      local memory = output.size(device.global_memory)
      rows[#rows + 1] = { runtime.name, number, device.type, memory, device.name }
    end
  end
  if #rows > 1 then output.table(rows) end
  for _, runtime in ipairs(runtimes) do
    if not runtime.ok then print(runtime.name .. " is not usable: " .. runtime.reason) end
  end
end

---@type switchcl.Command
return {
  summary = "List the OpenCL runtimes and their devices.",

  configure = function(parser)
    parser:option("--remote", "Also list a server's devices."):argname "<host:port>":count "*"
    parser:flag("--json", "Print JSON.")
  end,

  run = function(options)
    local runtimes, status = cl.runtimes(), 0
    for _, address in ipairs(options.remote) do
      local server = cl.runtimes { remote = address }[1]
      runtimes[#runtimes + 1] = server
      status = server.ok and status or 1
    end
    if options.json then output.json(runtimes) else show(runtimes) end
    return status
  end,
}
