---@meta
--- NumPy's .npy files. See docs/formats.md.

---@class switchcl.Device
---@field load fun(self: switchcl.Device, path: string): switchcl.Array

---@class switchcl.Array
---@field save fun(self: switchcl.Array, path: string)
