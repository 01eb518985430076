#include "runtime/letters.hpp"

namespace formic::runtime {

Shapes::Shapes() {
    for (const char* name : {"", "done", "failed"})
        shapes_.push_back(std::make_unique<Shape>(Shape{name, Symbol(name)}));
}

ShapeId Shapes::add(std::string_view name, const std::vector<Field>& fields) {
    const Symbol symbol(name);
    for (auto [next, end] = by_symbol_.equal_range(symbol.id); next != end; ++next) {
        const Shape& known = *shapes_[next->second];
        if (known.name == name && known.fields == fields) return next->second;
    }
    Shape shape{std::string(name), symbol, fields};
    for (const Field& field : fields)
        std::copy_n(field.initial.bits().begin(), words_in(field.initial.type()),
                    std::back_inserter(shape.defaults));
    shapes_.push_back(std::make_unique<Shape>(std::move(shape)));
    return by_symbol_.emplace(symbol.id, shapes_.size() - 1)->second;
}

}  // namespace formic::runtime
