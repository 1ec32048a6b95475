-- Writes down the parts of each node's definition that the catalogue is made from.
minetest.after(0, function()
    local nodes = {}
    for name, node in pairs(minetest.registered_nodes) do
        nodes[name] = {groups = node.groups, holds_items = node.on_metadata_inventory_put ~= nil}
        for _, key in ipairs({"drawtype", "light_source", "liquidtype", "paramtype", "paramtype2", "place_param2",
            "sunlight_propagates", "walkable", "buildable_to"}) do
            nodes[name][key] = node[key]
        end
    end
    minetest.safe_file_write(minetest.get_worldpath() .. "/result.json", minetest.write_json(nodes))
    minetest.request_shutdown()
end)
