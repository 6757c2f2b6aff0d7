/* schema.h, by way of tinygltf. */
#ifdef LR_HAVE_TINYGLTF

extern "C" {
#include "base/error.h"
#include "io/model/gltf/schema.h"
}

#include <algorithm>
#include <climits>
#include <functional>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

namespace
{

using nlohmann::json;
using tinygltf::Value;

constexpr int MAX_DEPTH = 64; /* tinygltf recurses */

/* Owns all that the lr_gltf_json points to. */
struct parsed : lr_gltf_json {
    json buffer_list, image_list;
    tinygltf::Model model;
    std::string problems;
    std::vector<std::shared_ptr<void>> kept;

    template <class T> T &keep(T item)
    {
        auto copy = std::make_shared<T>(std::move(item));
        kept.push_back(copy);
        return *copy;
    }

    const lr_gltf_value *value(Value item)
    {
        return reinterpret_cast<const lr_gltf_value *>(&keep(std::move(item)));
    }

    const lr_gltf_value *value(tinygltf::ExtensionMap &members)
    {
        return members.empty() ? nullptr : value(Value(std::move(members)));
    }

    template <class List, class Items, class Convert>
    void fill(List &list, Items &items, Convert convert)
    {
        auto &converted = keep(std::vector<std::decay_t<decltype(*list.items)>>());
        for (auto &item : items)
            converted.push_back(convert(item));
        list = {converted.data(), converted.size()};
    }
};

/* ---- Valid files that tinygltf 2.7 would refuse or misread ---- */

/* Drops "extras" and nulls, and spells whole numbers such as 3.0 as integers. */
void tidy(json &value, int depth)
{
    if (depth > MAX_DEPTH)
        throw std::runtime_error("the JSON is nested more than 64 deep");
    if (value.is_number()) {
        auto number = value.get<double>();
        if (number == std::floor(number) && std::fabs(number) <= INT_MAX)
            value = static_cast<int>(number);
    }
    for (auto member = value.begin(); value.is_object() && member != value.end();)
        member =
            member.key() == "extras" || member->is_null() ? value.erase(member) : std::next(member);
    if (value.is_structured())
        for (json &member : value)
            tidy(member, depth + 1);
}

/* tinygltf passes over an optional member of the wrong type in silence. */
void check_types(const json &value)
{
    static const std::string integers = " bufferView byteOffset byteStride camera index indices "
                                        "material mesh mode sampler scene skin source texCoord ";
    static const std::string lists = " baseColorFactor children emissiveFactor joints matrix "
                                     "rotation translation weights ";
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member) {
        std::string key = value.is_object() ? member.key() : "", word = ' ' + key + ' ';
        bool is_sparse = key == "indices" && value.contains("values");
        if (integers.find(word) != std::string::npos && !is_sparse &&
            !(member->is_number_integer() && (key == "byteOffset" || *member <= INT_MAX)))
            throw std::runtime_error("'" + key + "' must be an index or a whole number");
        if (lists.find(word) != std::string::npos &&
            !(member->is_array() &&
              std::all_of(member->begin(), member->end(), std::mem_fn(&json::is_number))))
            throw std::runtime_error("'" + key + "' must be a list of numbers");
        if (key == "pbrMetallicRoughness" && !member->is_object())
            throw std::runtime_error("'" + key + "' must be an object");
        if (key != "extensions")
            check_types(*member);
    }
}

json &list_in(json &object, const char *key)
{
    json &list = object[key];
    if (list.is_null())
        list = json::array();
    if (!list.is_array())
        throw std::runtime_error(std::string("'") + key + "' must be a list");
    return list;
}

void adapt(json &root, parsed &result)
{
    tidy(root, 0);
    check_types(root);
    /* It wants data for every buffer, which meshopt's have not, and knows few kinds of data URI. */
    result.buffer_list = std::move(list_in(root, "buffers"));
    result.image_list = std::move(list_in(root, "images"));
    /* It wants a buffer view for indices, which sparse ones and Draco's have not. */
    for (json &mesh : list_in(root, "meshes"))
        for (json &primitive : list_in(mesh, "primitives"))
            if (primitive.contains("indices")) {
                primitive["attributes"]["indices"] = std::move(primitive["indices"]);
                primitive.erase("indices");
            }
    for (json &skin : list_in(root, "skins"))
        skin.emplace("inverseBindMatrices", -1);
    for (json &animation : list_in(root, "animations"))
        for (json &channel : list_in(animation, "channels"))
            channel["target"].emplace("node", -1);
}

/* ---- From tinygltf's classes to C ---- */

lr_gltf_numbers numbers(const std::vector<double> &items)
{
    return {items.data(), items.size()};
}

lr_gltf_indices indices(const std::vector<int> &items)
{
    return {items.data(), items.size()};
}

const char *uri_of(const json &item)
{
    return item.contains("uri") ? item.at("uri").get_ref<const std::string &>().c_str() : "";
}

Value attributes_of(const std::map<std::string, int> &accessors)
{
    Value::Object members;
    for (const auto &[name, accessor] : accessors)
        members.emplace(name, accessor);
    return Value(std::move(members));
}

lr_gltf_accessor accessor_of(const tinygltf::Accessor &a)
{
    int width = tinygltf::GetNumComponentsInType(a.type);
    lr_gltf_accessor result{a.bufferView, a.byteOffset, a.count, a.componentType,
                            width,        a.normalized, {}};
    if (const auto &s = a.sparse; s.isSparse)
        result.sparse = {s.count,
                         s.indices.bufferView,
                         s.indices.byteOffset,
                         s.indices.componentType,
                         s.values.bufferView,
                         s.values.byteOffset};
    return result;
}

lr_gltf_mesh mesh_of(parsed &p, tinygltf::Mesh &mesh)
{
    lr_gltf_mesh result{mesh.name.c_str(), {}, numbers(mesh.weights)};
    p.fill(result.primitives, mesh.primitives, [&](auto &primitive) -> lr_gltf_primitive {
        Value::Array targets;
        for (const auto &target : primitive.targets)
            targets.push_back(attributes_of(target));
        return {p.value(attributes_of(primitive.attributes)), p.value(Value(std::move(targets))),
                primitive.material, primitive.mode, p.value(primitive.extensions)};
    });
    return result;
}

lr_gltf_material material_of(parsed &p, tinygltf::Material &m)
{
    Value::Object textures;
    auto add = [&](const char *key, auto &info) {
        if (info.index != -1)
            textures.emplace(key, Value::Object{{"index", Value(info.index)},
                                                {"texCoord", Value(info.texCoord)},
                                                {"extensions", Value(info.extensions)}});
    };
    auto &pbr = m.pbrMetallicRoughness;
    add("baseColorTexture", pbr.baseColorTexture);
    add("metallicRoughnessTexture", pbr.metallicRoughnessTexture);
    add("normalTexture", m.normalTexture);
    add("emissiveTexture", m.emissiveTexture);
    return {m.name.c_str(),
            m.alphaMode.c_str(),
            numbers(pbr.baseColorFactor),
            numbers(m.emissiveFactor),
            pbr.metallicFactor,
            pbr.roughnessFactor,
            m.alphaCutoff,
            m.normalTexture.scale,
            m.doubleSided,
            p.value(textures),
            p.value(m.extensions)};
}

lr_gltf_animation animation_of(parsed &p, const tinygltf::Animation &animation)
{
    lr_gltf_animation result{animation.name.c_str(), {}, {}};
    p.fill(result.channels, animation.channels, [](auto &c) {
        return lr_gltf_channel{c.target_node, c.sampler, c.target_path.c_str()};
    });
    p.fill(result.samplers, animation.samplers, [](auto &s) {
        return lr_gltf_curve{s.input, s.output, s.interpolation.c_str()};
    });
    return result;
}

void convert(parsed &p)
{
    tinygltf::Model &model = p.model;
    p.generator = model.asset.generator.c_str();
    p.complaints = p.problems.c_str();
    p.scene = model.defaultScene;
    p.extensions = p.value(model.extensions);
    auto text = [](const std::string &name) { return name.c_str(); };
    p.fill(p.extensions_used, model.extensionsUsed, text);
    p.fill(p.extensions_required, model.extensionsRequired, text);
    p.fill(p.buffers, p.buffer_list, [](const json &b) {
        return lr_gltf_buffer{uri_of(b), b.value("byteLength", 0.0)};
    });
    p.fill(p.images, p.image_list, [](const json &image) {
        double view = std::clamp(image.value("bufferView", -1.0), -1.0, double{INT_MAX});
        return lr_gltf_image{uri_of(image), static_cast<int>(view)};
    });
    p.fill(p.views, model.bufferViews, [&](auto &v) {
        return lr_gltf_view{v.buffer, v.byteOffset, v.byteLength, v.byteStride,
                            p.value(v.extensions)};
    });
    p.fill(p.accessors, model.accessors, accessor_of);
    p.fill(p.meshes, model.meshes, [&](auto &mesh) { return mesh_of(p, mesh); });
    p.fill(p.nodes, model.nodes, [&](auto &n) {
        return lr_gltf_node{n.name.c_str(),
                            n.mesh,
                            n.skin,
                            n.camera,
                            indices(n.children),
                            numbers(n.matrix),
                            numbers(n.translation),
                            numbers(n.rotation),
                            numbers(n.scale),
                            numbers(n.weights),
                            p.value(n.extensions)};
    });
    p.fill(p.scenes, model.scenes, [](auto &scene) { return indices(scene.nodes); });
    p.fill(p.materials, model.materials, [&](auto &m) { return material_of(p, m); });
    p.fill(p.textures, model.textures, [&](auto &t) {
        return lr_gltf_texture{t.source, t.sampler, p.value(t.extensions)};
    });
    p.fill(p.samplers, model.samplers, [](auto &s) {
        return lr_gltf_sampler{s.magFilter, s.wrapS, s.wrapT};
    });
    p.fill(p.skins, model.skins, [](auto &skin) {
        return lr_gltf_skin{skin.inverseBindMatrices, indices(skin.joints)};
    });
    p.fill(p.cameras, model.cameras, [](auto &c) {
        return lr_gltf_camera{c.name.c_str(),      c.type == "orthographic",
                              c.perspective.yfov,  c.perspective.aspectRatio,
                              c.orthographic.xmag, c.orthographic.ymag};
    });
    p.fill(p.animations, model.animations, [&](auto &a) { return animation_of(p, a); });
}

void parse(parsed &result, const char *text, size_t size, bool *version_one)
{
    json root = json::parse(text, text + size);
    if (!root.is_object() || !root["asset"].is_object())
        throw std::runtime_error("this is no glTF: its JSON has no 'asset'");
    json &version = root["asset"]["version"];
    double major = version.is_number()   ? version.get<double>()
                   : version.is_string() ? version.get_ref<const std::string &>()[0] - '0'
                                         : 0;
    *version_one = major >= 1 && major < 2;
    if (major < 2 || major >= 3)
        throw std::runtime_error("asset.version must be 2.0");
    version = "2.0";
    adapt(root, result);
    std::string adapted = root.dump(), warnings;
    if (adapted.size() > UINT_MAX)
        throw std::runtime_error("the JSON must be smaller than 4 GiB");
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&result.model, &result.problems, &warnings,
                                                  adapted.data(), adapted.size(), ""))
        throw std::runtime_error(result.problems.substr(0, result.problems.find('\n')));
    convert(result);
}

const Value *from_c(const lr_gltf_value *value)
{
    return reinterpret_cast<const Value *>(value);
}

} // namespace

lr_gltf_json *lr_gltf_parse(const char *text, size_t size, bool *version_one, lr_error *error)
{
    try {
        auto result = std::make_unique<parsed>();
        parse(*result, text, size, version_one);
        return result.release();
    } catch (const std::bad_alloc &) {
        lr_fail_memory(error);
    } catch (const json::exception &problem) {
        /* Its message starts with a code in brackets. */
        const char *words = std::strchr(problem.what(), ' ');
        lr_set_error(error, LR_ERROR_FORMAT, "bad JSON:%.200s", words ? words : "");
    } catch (const std::exception &problem) {
        lr_set_error(error, LR_ERROR_FORMAT, "%s", problem.what());
    }
    return nullptr;
}

void lr_gltf_free(lr_gltf_json *json)
{
    delete static_cast<parsed *>(json);
}

const lr_gltf_value *lr_gltf_member(const lr_gltf_value *object, const char *key)
{
    /* Not find(), whose temporary string could throw. */
    if (object && from_c(object)->IsObject())
        for (const auto &[name, member] : from_c(object)->Get<Value::Object>())
            if (name == key)
                return reinterpret_cast<const lr_gltf_value *>(&member);
    return nullptr;
}

size_t lr_gltf_length(const lr_gltf_value *array)
{
    return array ? from_c(array)->ArrayLen() : 0;
}

const lr_gltf_value *lr_gltf_item(const lr_gltf_value *array, size_t index)
{
    if (index >= lr_gltf_length(array))
        return nullptr;
    return reinterpret_cast<const lr_gltf_value *>(&from_c(array)->Get<Value::Array>()[index]);
}

double lr_gltf_to_number(const lr_gltf_value *value, double otherwise)
{
    return value && from_c(value)->IsNumber() ? from_c(value)->GetNumberAsDouble() : otherwise;
}

const char *lr_gltf_to_text(const lr_gltf_value *value, const char *otherwise)
{
    return value && from_c(value)->IsString() ? from_c(value)->Get<std::string>().c_str()
                                              : otherwise;
}

#endif
