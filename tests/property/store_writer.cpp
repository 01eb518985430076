// The code that reads and changes lists and maps. What could fault is guarded, except that a reckless
// behaviour lets a few lucky agents past some of the guards.
#include <array>
#include <utility>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

std::optional<Store> CodeWriter::any_store(const StoreTest& test) {
    std::vector<const Store*> fitting;
    for (const Store& store : stores_) {
        // Locals and the set of the present loop would seldom come up among so many.
        const std::size_t weight = store.role == Role::Hidden || store.name == looped_store_ ? 12 : 1;
        if (test(store)) fitting.insert(fitting.end(), weight, &store);
    }
    return fitting.empty() ? std::nullopt : std::optional(*dice_.pick(fitting));
}

std::optional<Store> CodeWriter::readable_store(const StoreTest& test, bool is_used_once) {
    if (is_used_once && !avoids("host_") && dice_.chance(0.15)) {
        Store answer = dice_.pick(list_queries());
        if (test(answer)) {
            answer.name = expand(std::array<std::string_view, 1>{answer.name}, 0);
            return answer;
        }
    }
    std::optional<Store> store = any_store(test);
    if (!store || store->role == Role::Global || store->role == Role::Hidden || dice_.chance(0.75))
        return store;
    const char owner = dice_.pick(std::string_view("kocc"));
    store->name = (is_used_once ? expression(owner, 1) : fill('?', owner, 0)) + "." + store->name;
    return store;
}

std::optional<Store> CodeWriter::store_like(const Store& model, bool is_used_once) {
    return readable_store([&](const Store& store) { return store.has_types_of(model); }, is_used_once);
}

bool CodeWriter::dares() {
    return traits_.reckless && dice_.chance(0.15);
}

std::string CodeWriter::key_of(const Store& map) {
    return map.key == 'i' && dice_.chance(0.7) ? expression('i', 0) + " % 3" : value_to_store(map.key);
}

CodeWriter::Guarded CodeWriter::index_into(const Store& list) {
    const std::string safe = fmt::format("abs({} % size({}))", expression('i', 1), list.name);
    const std::string guard = fmt::format("size({}) > 0", list.name);
    if (!dares()) return {guard, safe};
    return {"lucky or " + guard, fmt::format("if(lucky, {}, {})", expression('j', 1), safe)};
}

std::string CodeWriter::if_it_fits(const Store& store, const std::string& added,
                                   const std::string& statement) {
    if (!store.when_full.empty()) return statement;
    const bool overfills = traits_.reckless && dice_.chance(0.6);
    return fmt::format("if {}{} <= {} {{ {} }}", overfills ? "lucky or " : "", added, store.capacity,
                       statement);
}

std::optional<std::string> CodeWriter::store_read(char sort) {
    const auto any = [](const Store& /*store*/) { return true; };
    if (sort == 'i' && dice_.chance(0.3))
        return fmt::format("size({})", readable_store(any, true).value().name);
    if (sort == 'b' && dice_.chance(0.7)) {
        const Store store = readable_store(any, true).value();
        return fmt::format("contains({}, {})", store.name,
                           store.is_map() ? key_of(store) : value_to_store(store.item));
    }
    const bool of_map = dice_.chance(0.5);
    const std::optional<Store> store =
        readable_store([&](const Store& one) { return one.item == sort && one.is_map() == of_map; }, of_map);
    if (!store) return std::nullopt;
    if (of_map) return fmt::format("{}[{}]", store->name, key_of(*store));
    const auto [guard, index] = index_into(*store);
    return fmt::format("if({}, {}[{}], {})", guard, store->name, index, expression(sort, 0));
}

std::string CodeWriter::store_statement() {
    if (dice_.chance(0.12)) return store_declaration();
    const Store store = any_store(&Store::is_changeable).value();
    const std::string& name = store.name;
    if (dice_.chance(0.04)) return fmt::format("clear({})", name);
    if (dice_.chance(0.15)) {
        const std::string source = store_like(store, !store.when_full.empty()).value().name;
        return if_it_fits(store, fmt::format("size({})", source), fmt::format("{} = {}", name, source));
    }

    const std::string one_more = fmt::format("size({}) + 1", name);
    if (store.is_map()) {
        const std::string key = key_of(store);
        if (dice_.chance(0.2)) return fmt::format("remove({}, {})", name, key);
        return if_it_fits(store, one_more,
                          fmt::format("{}[{}]{}", name, key, expand(grammar::item_changes(store.item), 1)));
    }
    if (dice_.chance(0.55))
        return if_it_fits(store, one_more, fmt::format("append({}, {})", name, value_to_store(store.item)));
    if (std::string_view("cse").find(store.item) != std::string_view::npos && dice_.chance(0.5))
        return fmt::format("remove({}, {})", name, value_to_store(store.item));
    const auto [guard, index] = index_into(store);
    if (dice_.chance(0.3)) return fmt::format("if {} {{ remove({}, {}) }}", guard, name, index);
    return fmt::format("if {} {{ {}[{}]{} }}", guard, name, index,
                       expand(grammar::item_changes(store.item), 1));
}

std::string CodeWriter::store_declaration() {
    Store copy = readable_store([](const Store& /*store*/) { return true; }, true).value();
    const std::string source = std::exchange(copy.name, fmt::format("copy{}", stores_.size()));
    copy.role = Role::Hidden;
    copy.read_only = false;
    stores_.push_back(copy);
    return fmt::format("let {} = {}", copy.name, source);
}

std::string CodeWriter::given_store() {
    const Store store = any_store([](const Store& one) {
                            return one.role != Role::Global && one.role != Role::Hidden;
                        }).value();
    const Store source = store_like(store, true).value();
    const bool may_fault = store.when_full.empty() && source.capacity > store.capacity;
    return fmt::format("{} = {}", store.name, may_fault && !traits_.reckless ? store.name : source.name);
}

}  // namespace formic::property
