// Lists and maps as Lua has them. A view keeps no address, only an agent and a name, and finds its contents
// anew at each use. So nothing that happens to the world can leave it dangling.
#pragma once

#include <string_view>
#include <vector>

#include "lua/collections.hpp"

namespace formic::lua {

/// The name follows it, in the same userdata.
struct ViewBox {
    std::uint64_t tag = 0x77656976616D66;
    Realm* realm = nullptr;
    Agent agent{};  ///< None for a global.
    std::size_t name_length = 0;

    [[nodiscard]] std::string_view name() const {
        return {reinterpret_cast<const char*>(this + 1), name_length};
    }
};

/// Null for anything else.
const ViewBox* view_at(lua_State* lua, int index);
void push_view(lua_State* lua, Realm& realm, Agent agent, std::string_view name);
/// For the views of one realm.
void push_view_metatable(lua_State* lua);

/// Refuses a name that no behaviour of the world declares as a global.
const runtime::Variable& global_of(const Realm& realm, std::string_view name);

/// One use of a view, during which its world is held, so that no reload comes between. What it may read and
/// change depends on who is running, as with an agent's other data.
class View {
public:
    /// Refuses one whose variable is gone.
    explicit View(const ViewBox& box);

    /// They last until Lua next allocates or runs.
    [[nodiscard]] Collection contents() const;
    /// `edit` gets the contents, and must not call Lua.
    template <class Edit>
    void change(const Edit& edit) const {
        if (changes_in_place()) return edit(contents());
        const Collection present = contents();
        std::vector<std::byte> row(present.row(), present.row() + type.shape.width());
        const Collection copy(type.shape, row.data());
        edit(copy);
        set_by_name(copy);
    }

    Realm& realm;
    const runtime::Variable& variable;
    const CollectionType type = CollectionType::of(variable);

private:
    [[nodiscard]] const runtime::AgentTable& table() const;
    /// Refuses a change that the running function may not make.
    [[nodiscard]] bool changes_in_place() const;
    void set_by_name(const Collection& changed) const;

    Agent agent_;
};

}  // namespace formic::lua
