// A behaviour's function calling one of the host's.
#include <algorithm>
#include <array>

#include "base/platform/locale.hpp"
#include "compiler/declarations.hpp"
#include "lua/collections.hpp"
#include "lua/self.hpp"

namespace formic::lua {
namespace {

// The arguments follow self.
void call_for_self(lua_State* lua, const Self& self, std::uint32_t function, detail::Batch batch) {
    const runtime::HostDeclaration& declared = self.program.host[function];
    std::array<Value::Bits, compiler::max_host_arguments> values{};
    std::array<const void*, compiler::max_host_arguments> arguments{};
    for (std::size_t i = 0; i < declared.arguments.size(); ++i) {
        values[i] = self.realm
                        .read(lua, static_cast<int>(i) + 2, declared.arguments[i], declared.name,
                              declared.argument_enumerations[i].get())
                        .bits();
        arguments[i] = values[i].data();
    }
    batch.arguments = arguments.data();
    runtime::Evaluator& evaluator = self.visit.call->evaluator;
    {
        const runtime::Arena::Scope scope(evaluator.arena());
        const platform::GameLocale locale;
        evaluator.call_host(function, self.visit.call->rows.subspan(self.visit.index, 1), batch);
    }
    if ((evaluator.holds()[self.visit.row()] & runtime::hold::faulted) != 0)
        refuse("'{}' has failed", declared.name);
}

void check_answer(const runtime::HostDeclaration& declared, const Value& answer) {
    const SharedEnumeration& enumeration = declared.result_enumeration;
    if (enumeration && !enumeration->has(answer.as<Symbol>().value_or(Symbol())))
        refuse("'{}' gave a symbol that is not of the enum '{}'", declared.name, enumeration->name);
}

}  // namespace

int call_host_function(lua_State* lua) {
    const Self self(lua);
    const std::string_view name = text_at(lua, lua_upvalueindex(1));
    const auto declared = std::ranges::find(self.program.host, name, &runtime::HostDeclaration::name);
    const auto function = static_cast<std::uint32_t>(declared - self.program.host.begin());
    if (declared == self.program.host.end() ||
        !self.realm.simulation().runner_of(*self.visit.table).host().is_bound(function))
        refuse("the host function '{}' is not bound", name);
    if (declared->task) refuse("'{}' is a task, which only a tree can start", name);
    const std::size_t count = declared->arguments.size();
    if (static_cast<std::size_t>(lua_gettop(lua)) != count + 1)
        refuse("'{}' takes {} argument{}, not {}", name, count, count == 1 ? "" : "s", lua_gettop(lua) - 1);
    if (const std::optional<CollectionShape>& shape = declared->result_shape) {
        const Collection list = push_empty_collection(lua, *shape);
        call_for_self(lua, self, function, {.results = list.row(), .result_shape = &*shape});
        for (std::uint32_t i = 0; i < list.size(); ++i) check_answer(*declared, list.item(i));
        return push_as_table(lua, self.realm, list), 1;
    }
    Value::Bits result{};
    call_for_self(lua, self, function, {.results = result.data()});
    if (!declared->result) return 0;
    const Value answer = value_at(result.data(), *declared->result);
    check_answer(*declared, answer);
    return self.realm.push(lua, answer), 1;
}

}  // namespace formic::lua
