#include "tools/onnx/model.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>

#include <onnx/onnx_pb.h>

#include "base/number_text.hpp"

namespace formic::onnx {
namespace {

using Proto = ::onnx::TensorProto;

constexpr std::uintmax_t largest_model_file = std::uintmax_t{64} << 20U;
constexpr std::size_t most_stored_numbers = 16'000'000;

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

/// Reads `count` bytes, or else the whole file.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t offset = 0,
                       std::optional<std::uintmax_t> count = {}) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    require(!error, "cannot read the file: {}", error.message());
    const std::uintmax_t wanted = count.value_or(size);
    require(wanted <= largest_model_file, "the file is larger than {} MiB", largest_model_file >> 20U);
    require(offset <= size && wanted <= size - offset, "the file is cut short");
    std::string bytes(wanted, '\0');
    std::ifstream stream(path, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(offset))
        .read(bytes.data(), static_cast<std::streamsize>(wanted));
    if (!stream) refuse("cannot read the file: {}", std::generic_category().message(errno));
    return bytes;
}

float from_half(std::uint16_t bits) {
    const int exponent = bits >> 10U & 31;
    const auto fraction = static_cast<float>(bits & 1023U);
    float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31)
        size =
            fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
    return bits >> 15U != 0 ? -size : size;
}

float from_bfloat(std::uint16_t bits) {
    return std::bit_cast<float>(std::uint32_t{bits} << 16U);
}

template <class Number>
float to_float(Number number) {
    return static_cast<float>(number);
}

template <class Numbers>
Tensor list_of(const Numbers& numbers, NumberType type) {
    Tensor list({static_cast<std::int64_t>(numbers.size())}, {});
    for (const auto number : numbers) list.elements.push_back({to_float(number)});
    list.type = type;
    return list;
}

class ModelReader {
public:
    explicit ModelReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

    Stored read(const Proto& proto) {
        try {
            Tensor tensor({proto.dims().begin(), proto.dims().end()}, {});
            const std::size_t count = count_of(tensor.shape);
            numbers_ += count;
            require(numbers_ <= most_stored_numbers, "the model has more than {} numbers",
                    most_stored_numbers);
            tensor.elements = read_elements(proto, count);
            tensor.type = number_type(proto.data_type());
            return {std::move(tensor)};
        } catch (const ImportError& refusal) {
            return {0.0F, refusal.what()};
        }
    }

    GraphNode read(const ::onnx::NodeProto& proto) {
        const bool is_standard = proto.domain().empty() || proto.domain() == "ai.onnx";
        GraphNode node{proto.name(),
                       is_standard ? proto.op_type() : proto.domain() + "." + proto.op_type(),
                       {proto.input().begin(), proto.input().end()},
                       {proto.output().begin(), proto.output().end()}};
        for (const auto& attribute : proto.attribute())
            node.attributes.emplace(attribute.name(), NodeAttribute{read(attribute), attribute.s()});
        return node;
    }

private:
    Stored read(const ::onnx::AttributeProto& proto) {
        using Kind = ::onnx::AttributeProto;
        switch (proto.type()) {
        case Kind::TENSOR: return read(proto.t());
        case Kind::FLOAT: return {proto.f()};
        case Kind::INT: return {list_of(std::array{proto.i()}, NumberType::Integer).reshaped({})};
        case Kind::FLOATS: return {list_of(proto.floats(), NumberType::Float)};
        case Kind::INTS: return {list_of(proto.ints(), NumberType::Integer)};
        default: return {0.0F, "it holds no numbers"};
        }
    }

    [[nodiscard]] TensorValues read_elements(const Proto& proto, std::size_t count) const {
        const auto& narrow = proto.int32_data();
        switch (proto.data_type()) {
        case Proto::FLOAT: return decode(proto, count, proto.float_data(), to_float<float>);
        case Proto::DOUBLE: return decode(proto, count, proto.double_data(), to_float<double>);
        case Proto::FLOAT16: return decode(proto, count, narrow, from_half);
        case Proto::BFLOAT16: return decode(proto, count, narrow, from_bfloat);
        case Proto::INT64: return decode(proto, count, proto.int64_data(), to_float<std::int64_t>);
        case Proto::INT32: return decode(proto, count, narrow, to_float<std::int32_t>);
        case Proto::INT16: return decode(proto, count, narrow, to_float<std::int16_t>);
        case Proto::INT8: return decode(proto, count, narrow, to_float<std::int8_t>);
        case Proto::UINT64: return decode(proto, count, proto.uint64_data(), to_float<std::uint64_t>);
        case Proto::UINT32: return decode(proto, count, proto.uint64_data(), to_float<std::uint32_t>);
        case Proto::UINT16: return decode(proto, count, narrow, to_float<std::uint16_t>);
        case Proto::UINT8:
        case Proto::BOOL: return decode(proto, count, narrow, to_float<std::uint8_t>);
        default: refuse("its type, number {}, is not supported", proto.data_type());
        }
    }

    template <class Raw, class Typed>
    TensorValues decode(const Proto& proto, std::size_t count, const Typed& typed,
                        float (*convert)(Raw)) const {
        const std::string bytes = proto.data_location() == Proto::EXTERNAL
                                      ? read_external(proto, count * sizeof(Raw))
                                      : proto.raw_data();
        const bool is_raw = !bytes.empty();
        require(
            is_raw ? bytes.size() == count * sizeof(Raw) : static_cast<std::size_t>(typed.size()) == count,
            "its data does not have the {} numbers of its shape", count);
        TensorValues elements(count);
        for (std::size_t i = 0; i < count; ++i) {
            Raw raw = is_raw ? Raw() : static_cast<Raw>(typed[static_cast<int>(i)]);
            if (is_raw) std::memcpy(&raw, &bytes[i * sizeof(Raw)], sizeof(Raw));
            elements[i].value = convert(raw);
        }
        return elements;
    }

    [[nodiscard]] std::string read_external(const Proto& proto, std::size_t count) const {
        std::filesystem::path location;
        std::uintmax_t offset = 0;
        for (const auto& entry : proto.external_data()) {
            const std::string& text = entry.value();
            if (entry.key() == "location") location = std::filesystem::path(text).lexically_normal();
            if (entry.key() != "offset") continue;
            const auto number = number_from<std::uintmax_t>(text);
            require(number.has_value(), "the offset of its data is not a number");
            offset = *number;
        }
        require(!location.empty() && location.is_relative() && *location.begin() != "..",
                "its data is in '{}', which is not in the model's folder", location.string());
        try {
            return read_bytes(folder_ / location, offset, count);
        } catch (const ImportError& refusal) {
            refuse("its data is in '{}': {}", location.string(), refusal.what());
        }
    }

    std::filesystem::path folder_;
    std::size_t numbers_ = 0;
};

GraphInput read_input(const ::onnx::ValueInfoProto& proto) {
    const auto& type = proto.type().tensor_type();
    GraphInput input{proto.name(), {}, type.elem_type()};
    if (!type.has_shape()) return input;
    input.shape.emplace();
    for (const auto& size : type.shape().dim())
        input.shape->push_back(std::max<std::int64_t>(size.dim_value(), 1));
    return input;
}

}  // namespace

NumberType number_type(std::int64_t type) {
    switch (type) {
    case Proto::FLOAT:
    case Proto::DOUBLE: return NumberType::Float;
    case Proto::FLOAT16: return NumberType::Half;
    case Proto::BFLOAT16: return NumberType::BrainFloat;
    case Proto::BOOL: return NumberType::Bool;
    case Proto::INT8: return NumberType::Int8;
    case Proto::UINT8: return NumberType::Uint8;
    case Proto::INT16: return NumberType::Int16;
    case Proto::UINT16: return NumberType::Uint16;
    case Proto::INT32:
    case Proto::UINT32:
    case Proto::INT64:
    case Proto::UINT64: return NumberType::Integer;
    default: refuse("the type with the number {} is not supported", type);
    }
}

Model read_model(const std::string& path) {
    const std::string bytes = read_bytes(path);
    require(!bytes.empty(), "the file is empty");
    require(!bytes.starts_with("version https://git-lfs"),
            "this is a Git LFS pointer, not the model; fetch that with 'git lfs pull'");
    ::onnx::ModelProto proto;
    Model model;
    const bool parsed = proto.ParseFromString(bytes);
    for (const auto& opset : proto.opset_import()) {
        if (opset.domain().empty() || opset.domain() == "ai.onnx") model.opset = opset.version();
    }
    const ::onnx::GraphProto& graph = proto.graph();
    require(parsed && model.opset > 0 && graph.output_size() > 0,
            "this is not an ONNX model, or it is cut short");
    require(model.opset >= 7, "opset {} is too old; export the model with opset 7 or later", model.opset);

    ModelReader reader(std::filesystem::path(path).parent_path());
    for (const Proto& tensor : graph.initializer())
        model.initializers.emplace(tensor.name(), reader.read(tensor));
    for (const auto& node : graph.node()) model.nodes.push_back(reader.read(node));
    for (const auto& output : graph.output()) model.outputs.push_back(output.name());
    for (const auto& input : graph.input()) {
        if (!model.initializers.contains(input.name())) model.inputs.push_back(read_input(input));
    }
    require(!model.inputs.empty(), "the model has no input");
    return model;
}

}  // namespace formic::onnx
