-- Runs in a project's folder, with the file of `ctxe setup neovim` as its argument.
-- Prints what it learns as one line of JSON, and leaves when its input ends.
vim.cmd("filetype on")
dofile(arg[1])
vim.cmd.edit("till.py")

local function attached()
  return vim.lsp.get_clients({ bufnr = 0, name = "ctxe" })[1]
end
assert(vim.wait(60000, attached), "ctxe did not attach")
local client = attached()

local function ask(method, params)
  local response = assert(client:request_sync(method, params, 60000, vim.api.nvim_get_current_buf()))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

local function at(word, more)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0)
  return vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), more or {})
end

-- As Neovim would list them: the file, the line, and the text from the column on.
local function places(locations)
  return vim.tbl_map(function(item)
    return { vim.fs.basename(item.filename), item.lnum, item.text:sub(item.col) }
  end, vim.lsp.util.locations_to_items(locations, client.offset_encoding))
end

local function target(result)
  return places(vim.islist(result) and result or { result })
end

local seen = {
  encoding = client.offset_encoding,
  definition = target(ask("textDocument/definition", at("total"))),
  references = places(ask("textDocument/references", at("total", { context = { includeDeclaration = false } }))),
  hover = ask("textDocument/hover", at("total")).contents.value,
  tool = ask("ctxe/project_symbols_find", { name = "GiftCart" }).text,
}

-- Unsaved edits, sent as ranges: one after the emoji, and an import of a file that is not there.
local position = at("Cart()").position
vim.api.nvim_buf_set_text(0, position.line, position.character, position.line, position.character, { "Gift" })
vim.api.nvim_buf_set_lines(0, 0, 1, true, { "from cart import GiftCart", "from .gone import lost" })
seen.edited = target(ask("textDocument/definition", at("total")))
vim.wait(60000, function()
  return #vim.diagnostic.get(0) > 0
end)
seen.diagnosed_lines = vim.tbl_map(function(diagnostic)
  return diagnostic.lnum + 1
end, vim.diagnostic.get(0))

io.stdout:write(vim.json.encode(seen), "\n")
io.stdout:flush()
io.stdin:read()
