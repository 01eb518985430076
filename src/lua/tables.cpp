#include "lua/tables.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <unordered_map>

#include "base/number_text.hpp"
#include "lua/runaways.hpp"
#include "lua/vectors.hpp"

namespace formic::lua {
namespace {

using formats::Entry;
using formats::Node;

class TableReader {
public:
    TableReader(lua_State* lua, const TableSource& source,
                const std::shared_ptr<const runtime::Script>& script, std::vector<Path>& functions,
                Diagnostics& diagnostics)
        : lua_(lua), source_(source), script_(script), functions_(functions), diagnostics_(diagnostics) {}

    /// The value on top.
    Node read(const Location& where) {
        if (gave_up_) return {.rejected = true, .text = {"", where}};
        if (++values_ > formats::most_values)
            return give_up(where, fmt::format("the table has more than {} values", formats::most_values));
        switch (lua_type(lua_, -1)) {
        case LUA_TBOOLEAN: return scalar(lua_toboolean(lua_, -1) != 0 ? "true" : "false", where);
        case LUA_TNUMBER: return scalar(spell_number(lua_tonumber(lua_, -1)), where);
        case LUA_TSTRING:
            if ((bytes_ += raw_length(lua_, -1)) > most_bytes)
                return give_up(where,
                               fmt::format("the table has more than {} MiB of text", most_bytes >> 20U));
            return scalar(std::string(text_at(lua_, -1)), where, Node::Style::Script);
        case LUA_TFUNCTION: return function(where);
        case LUA_TTABLE: return table(where);
        default: break;
        }
        const Vector* const vector = box_at<Vector>(lua_, -1);
        if (vector == nullptr)
            return reject(where, fmt::format("a behaviour cannot hold {}", describe(lua_, -1)));
        Node list{.kind = Node::Kind::List, .text = {"", where}};
        for (std::size_t i = 0; i < vector->size; ++i)
            list.items.push_back(scalar(spell_number(vector->parts[i]), where));
        return list;
    }

private:
    static constexpr std::size_t most_bytes = std::size_t{32} << 20U;
    using Fields = std::unordered_map<std::string_view, const Constructor::Field*>;

    [[nodiscard]] Location at(Span span) const { return {source_.file, span.offset, span.length}; }

    // The line is `path = text`, and the place is that of the text, or of the last key if there is none.
    Location listed(std::string_view text, const Location& otherwise) {
        if (source_.listing == nullptr) return otherwise;
        std::string& listing = *source_.listing;
        std::size_t start = listing.size();
        for (const auto& step : path_) {
            const auto* const key = std::get_if<std::string>(&step);
            if (key != nullptr && &step != path_.data()) listing += '.';
            start = listing.size();
            listing += key != nullptr ? *key : fmt::format("[{}]", std::get<int>(step));
        }
        if (!text.empty()) start = (listing += " = ").size();
        (listing += text) += '\n';
        return at(
            {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(listing.size() - 1 - start)});
    }

    Node scalar(std::string text, const Location& where, Node::Style style = Node::Style::Plain) {
        const Location place = listed(text, where);
        return {.kind = Node::Kind::Scalar, .style = style, .text = {std::move(text), place}};
    }

    Node function(const Location& where) {
        Node node = scalar("function", where, Node::Style::Script);
        node.text.function = std::make_shared<const ScriptFunction>(
            ScriptFunction{script_, static_cast<std::uint32_t>(functions_.size())});
        functions_.push_back(path_);
        return node;
    }

    Node reject(const Location& where, std::string message) {
        diagnostics_.error(where, std::move(message));
        return {.rejected = true, .text = {"", where}};
    }

    Node reject_nil(const Constructor::Field& field) {
        const std::string word = source_.file->text().substr(field.value.offset, field.value.length);
        return reject(
            at(field.value),
            fmt::format("'{0}' is nil here. For a name, write \"{0}\"; if it is optional, write {0} or nil",
                        word));
    }

    Node give_up(const Location& where, std::string message) {
        gave_up_ = true;
        return reject(where, std::move(message));
    }

    [[nodiscard]] const Constructor* constructor() const {
        if (source_.marks == 0) return nullptr;
        lua_pushvalue(lua_, -1);
        lua_rawget(lua_, source_.marks);
        const auto index =
            lua_isnumber(lua_, -1) != 0 ? static_cast<std::size_t>(lua_tointeger(lua_, -1)) : SIZE_MAX;
        lua_pop(lua_, 1);
        return index < source_.constructors.size() ? &source_.constructors[index] : nullptr;
    }

    [[nodiscard]] bool inherits() const {
        if (lua_getmetatable(lua_, -1) == 0) return false;
        lua_pop(lua_, 1);
        return true;
    }

    Node table(const Location& outer) {
        if (path_.size() >= formats::deepest_nesting || lua_checkstack(lua_, LUA_MINSTACK) == 0)
            return give_up(outer, fmt::format("tables are nested more than {} deep, or one holds itself",
                                              formats::deepest_nesting));
        const Constructor* const written = constructor();
        const Location where = written != nullptr ? at(written->whole) : outer;
        if (inherits())
            return reject(where, "this table has a metatable, which would be passed over; copy its keys in");
        std::size_t keys = 0;
        std::size_t names = 0;
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1), ++keys)
            names += lua_type(lua_, -2) == LUA_TSTRING ? 1 : 0;
        for (std::size_t i = keys - names; written != nullptr && i < written->items.size(); ++i) {
            if (written->items[i].must_exist) return reject_nil(written->items[i]);
        }
        if (names == keys) return map(where, written);
        if (names > 0)
            return reject(
                where,
                "this table has both keys and items without one; is a name or a pair of braces missing?");
        if (is_default() && (written == nullptr || written->items.empty())) {
            if (const std::vector<int> numbers = whole_keys();
                numbers.size() == keys && (numbers.front() != 1 || numbers.back() != static_cast<int>(keys)))
                return numbered_map(where, numbers);
        }
        Node list{.kind = Node::Kind::List, .style = Node::Style::Script, .text = {"", where}};
        for (std::size_t i = 0; i < keys; ++i) {
            const bool has_place = written != nullptr && i < written->items.size();
            path_.emplace_back(static_cast<int>(i) + 1);
            const Location place = has_place ? at(written->items[i].value) : listed("", where);
            lua_rawgeti(lua_, -1, static_cast<int>(i) + 1);
            list.items.push_back(lua_isnil(lua_, -1)
                                     ? reject(place, fmt::format("item {} of this list is nil", i + 1))
                                     : read(place));
            lua_pop(lua_, 1);
            path_.pop_back();
        }
        return list;
    }

    // Only there can a map have ints as keys.
    [[nodiscard]] bool is_default() const {
        const auto* const key = path_.empty() ? nullptr : std::get_if<std::string>(&path_.back());
        return key != nullptr && *key == "default";
    }

    // The keys that are ints, from the least.
    [[nodiscard]] std::vector<int> whole_keys() const {
        std::vector<int> keys;
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
            if (lua_type(lua_, -2) != LUA_TNUMBER) continue;
            const double key = lua_tonumber(lua_, -2);
            if (key == std::trunc(key) && key >= INT32_MIN && key <= INT32_MAX)
                keys.push_back(static_cast<int>(key));
        }
        std::ranges::sort(keys);
        return keys;
    }

    Node numbered_map(const Location& where, const std::vector<int>& keys) {
        Node node{.kind = Node::Kind::Map, .text = {"", where}};
        for (const int key : keys) {
            path_.emplace_back(key);
            const Location place = listed("", where);
            lua_rawgeti(lua_, -1, key);
            node.entries.push_back({{std::to_string(key), place}, read(place)});
            lua_pop(lua_, 1);
            path_.pop_back();
        }
        return node;
    }

    Node map(const Location& where, const Constructor* written) {
        Fields fields;
        for (const Constructor::Field& field :
             written != nullptr ? std::span(written->fields) : std::span<const Constructor::Field>()) {
            if (!fields.emplace(field.name, &field).second)
                diagnostics_.error(at(field.key), fmt::format("the key '{}' is given twice", field.name));
        }
        Node node{.kind = Node::Kind::Map, .unordered = true, .text = {"", where}};
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
            const std::string name(text_at(lua_, -2));
            const auto field = fields.extract(name);
            path_.emplace_back(name);
            const Location key = field ? at(field.mapped()->key) : listed("", where);
            node.entries.push_back({{name, key}, read(field ? at(field.mapped()->value) : key)});
            path_.pop_back();
        }
        // Lua has dropped these without a word.
        for (const auto& [name, field] : fields) {
            if (field->must_exist)
                node.entries.push_back({{std::string(name), at(field->key)}, reject_nil(*field)});
        }
        put_in_order(node.entries, where);
        if (node.entries.empty()) node.kind = Node::Kind::Null;
        return node;
    }

    // As they are written, and the others after them by name, with patterns last.
    void put_in_order(std::vector<Entry>& entries, const Location& table) const {
        const auto order = [&](const Entry& entry) {
            const bool written = source_.listing == nullptr && entry.key.where.offset != table.offset;
            return std::tuple(written ? entry.key.where.offset : UINT32_MAX, entry.key.value.ends_with('*'),
                              std::string_view(entry.key.value));
        };
        std::ranges::sort(entries, {}, order);
    }

    lua_State* lua_;
    const TableSource& source_;
    const std::shared_ptr<const runtime::Script>& script_;
    std::vector<Path>& functions_;
    Diagnostics& diagnostics_;
    Path path_;
    std::size_t values_ = 0;
    std::size_t bytes_ = 0;
    bool gave_up_ = false;
};

}  // namespace

Node read_table(lua_State* lua, int index, const TableSource& source,
                const std::shared_ptr<const runtime::Script>& script, std::vector<Path>& functions,
                Diagnostics& diagnostics) {
    lua_pushvalue(lua, index);
    Node document = TableReader(lua, source, script, functions, diagnostics).read({source.file});
    lua_pop(lua, 1);
    return document;
}

void push_functions(lua_State* lua, int table, std::span<const Path> paths) {
    lua_createtable(lua, static_cast<int>(paths.size()), 0);
    for (int count = 0; const Path& path : paths) {
        lua_pushvalue(lua, table);
        for (const auto& step : path) {
            if (!lua_istable(lua, -1)) break;
            if (const auto* const key = std::get_if<std::string>(&step)) {
                push_text(lua, *key);
            } else {
                lua_pushinteger(lua, std::get<int>(step));
            }
            lua_rawget(lua, -2);
            lua_remove(lua, -2);
        }
        if (!lua_isfunction(lua, -1)) refuse("the file does not give the same table each time that it runs");
        keep_interpreted(lua, lua_gettop(lua));
        lua_rawseti(lua, -2, ++count);
    }
}

}  // namespace formic::lua
