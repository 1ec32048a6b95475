-- Neovim, set up with the lines of the manual, drives the real server.
-- luacheck: globals vim

local function await(what, condition)
	assert(vim.wait(60000, condition, 10), "waited in vain for " .. what)
end

local function ask(method, more)
	local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
	local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))
	return assert(response.result, vim.inspect(response))
end

local function line(number)
	return vim.fn.getline(number)
end

local function main()
	local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
	local folder = vim.fn.tempname()
	vim.fn.mkdir(folder, "p")
	vim.cmd("cd " .. folder)
	assert(loadstring(manual:match("```lua\n(.-)```")))()

	vim.fn.writefile({ 'import "kůň.woglac";', "Float sea = 60;", "export Float v = height;" }, "world.woglac")
	vim.fn.writefile({ "/* é 🌋 */ Float height=perlin2D(~2,#1)+saa;" }, "kůň.woglac")
	vim.cmd("edit kůň.woglac")
	await("the error", function() return #vim.diagnostic.get(0) == 1 end)
	local found = vim.diagnostic.get(0)[1]
	assert(line(1):sub(found.col + 1, found.end_col) == "saa", vim.inspect(found))

	vim.fn.search("saa")
	local range = vim.lsp.util.make_range_params(0, "utf-16").range
	local fixes = ask("codeAction", { range = range, context = { diagnostics = {} } })
	vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
	assert(line(1) == "/* é 🌋 */ Float height=perlin2D(~2,#1)+sea;", line(1))
	await("the error to go", function()
		return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 0
	end)
	assert(ask("definition")[1].uri == vim.uri_from_fname(folder .. "/world.woglac"))

	vim.fn.search("height")
	local hover = ask("hover").contents.value
	assert(hover:find("2D, from") and hover:find("▒"), hover)

	vim.lsp.util.apply_text_edits(ask("formatting", { options = {} }), vim.fn.bufnr(), "utf-16")
	assert(line(1) == "/* é 🌋 */ Float height = perlin2D(~2, #1) + sea;", line(1))

	vim.fn.search("height")
	vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "hills" }), "utf-16")
	assert(line(1):find("Float hills ="), line(1))
	assert(vim.fn.getbufline(vim.fn.bufnr("world.woglac"), 3)[1] == "export Float v = hills;")

	vim.fn.append(1, "Float more = hil ")
	vim.fn.cursor(2, 17)
	assert(#vim.tbl_filter(function(item) return item.label == "hills" end, ask("completion")) == 1)
end

local passed, failure = xpcall(main, debug.traceback)
io.stderr:write(passed and "passed\n" or failure .. "\n")
vim.cmd(passed and "qall!" or "cquit")
