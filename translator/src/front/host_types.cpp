#include "front/host_types.h"

#include "basic/limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/ScopeExit.h>

namespace rebrook::translator {
namespace {

constexpr long long max_type_bytes = 1LL << 31;

/// The first typedef that a struct's own declaration gives it, or else its tag. May be null.
const clang::NamedDecl *naming_declaration(const clang::RecordDecl &record) {
  for (const clang::Decl *next = record.getNextDeclInContext(); next != nullptr;
       next = next->getNextDeclInContext()) {
    const auto *alias = llvm::dyn_cast<clang::TypedefDecl>(next);
    if (alias == nullptr || record.getBeginLoc() < alias->getBeginLoc())
      break;
    if (alias->getUnderlyingType()->getAsRecordDecl() == &record)
      return alias;
  }
  if (record.getIdentifier() != nullptr)
    return &record;
  return record.getTypedefNameForAnonDecl();
}

} // namespace

std::string name_of(const clang::NamedDecl &declaration) {
  return llvm::StringRef(declaration.getNameAsString()).rtrim(' ').str();
}

std::string qualified_name(const clang::NamedDecl &declaration) {
  std::string name = name_of(declaration);
  for (const clang::DeclContext *scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    const auto *record = llvm::dyn_cast<clang::RecordDecl>(scope);
    const clang::NamedDecl *owner = record != nullptr ? naming_declaration(*record)
                                                      : llvm::dyn_cast<clang::NamespaceDecl>(scope);
    if (owner != nullptr && owner->getIdentifier() != nullptr)
      name = concat(name_of(*owner), "::", name);
  }
  return name;
}

std::optional<size_t> HostTypes::token_of(const clang::NamedDecl &declaration) const {
  const auto found = host_.token_numbers.find({declaration.getLocation().getRawEncoding()});
  return found != host_.token_numbers.end() ? std::optional(found->second) : std::nullopt;
}

const std::string *HostTypes::first_error(clang::SourceLocation first,
                                          clang::SourceLocation last) const {
  const clang::SourceManager &manager = host_.context.getSourceManager();
  const auto error = host_.errors.lower_bound({manager.getExpansionLoc(first).getRawEncoding()});
  const bool is_within = error != host_.errors.end() &&
                         error->first.raw <= manager.getExpansionLoc(last).getRawEncoding();
  return is_within ? &error->second : nullptr;
}

void HostTypes::require_valid(const clang::NamedDecl &declaration) const {
  if (!declaration.isInvalidDecl())
    return;
  const std::string *error = first_error(declaration.getBeginLoc(), declaration.getEndLoc());
  throw Unusable{
      concat("the declaration of '", name_of(declaration), "' is not valid",
             error != nullptr ? concat(" (", *error, ")") : "", "; correct it",
             source_.missing_headers.empty()
                 ? ""
                 : concat(", or give the folder of '", source_.missing_headers[0], "' with -I"))};
}

Type HostTypes::convert(clang::QualType type) {
  // Clang makes a typedef that has an error an int.
  for (const auto *alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>())
    require_valid(*alias->getDecl());
  if (const clang::ArrayType *array = host_.context.getAsArrayType(type)) {
    const Type element = convert(array->getElementType());
    const auto *sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    if (sized == nullptr || sized->isZeroSize() ||
        sized->getSize().ugt(max_type_bytes / element.size()))
      throw Unusable{"an array's length must be a positive integer constant, for at most 2 GiB"};
    return Type::array_of(element, sized->getSExtSize());
  }
  if (const clang::RecordDecl *record = type->getAsRecordDecl())
    return convert_record(*record);
  if (type->isPointerType() || type->isReferenceType())
    throw Unusable{"it is a pointer; pass the data as a gather"};
  return convert_number(type);
}

Type HostTypes::convert_number(clang::QualType type) const {
  if (const auto *enumeration = type->getAs<clang::EnumType>()) {
    const clang::EnumDecl &declared = *enumeration->getDecl();
    if (!declared.isComplete())
      throw Unusable{"its enumerators are not given"};
    const bool is_narrow = host_.context.getTypeSize(declared.getIntegerType()) < 32;
    type =
        is_narrow || declared.isScoped() ? declared.getIntegerType() : declared.getPromotionType();
  }
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float))
    return Type::of(Base::f32);
  if (type->isSpecificBuiltinType(clang::BuiltinType::Double))
    return Type::of(Base::f64);
  if (type->isBooleanType())
    return Type::of(Base::boolean);
  if (!type->isIntegerType())
    throw Unusable{concat("'", type.getAsString(),
                          "' is not a number, a vector, a struct or an array of them")};
  // A kernel's char is signed, whatever the host's is.
  const bool is_signed =
      type->isSignedIntegerType() || type->isSpecificBuiltinType(clang::BuiltinType::Char_U);
  switch (host_.context.getTypeSize(type)) {
  case 8:
    return Type::of(is_signed ? Base::i8 : Base::u8);
  case 16:
    return Type::of(is_signed ? Base::i16 : Base::u16);
  case 32:
    return Type::of(is_signed ? Base::i32 : Base::u32);
  default:
    throw Unusable{no_long_integers};
  }
}

Type HostTypes::convert_record(const clang::RecordDecl &declared) {
  if (const auto builtin = Type::builtin(name_of(declared)); builtin && !token_of(declared))
    return *builtin;
  if (qualified_name(declared).starts_with("brook::"))
    throw Unusable{"it is a stream; pass it as a parameter"};
  const clang::RecordDecl *definition = declared.getDefinition();
  if (definition == nullptr)
    throw Unusable{concat("'", name_of(declared), "' is declared, but not defined")};
  if (!records_.contains(definition)) {
    const auto leave = llvm::make_scope_exit([&] { --open_records_; });
    if (++open_records_ > limits::nesting)
      throw Unusable{concat("types nest beyond the limit of ", limits::nesting, " levels")};
    records_.emplace(definition, read_record(*definition));
  }
  return {.kind = Type::record, .fields = &records_[definition]};
}

Record HostTypes::read_record(const clang::RecordDecl &definition) {
  const auto &as_class = llvm::cast<clang::CXXRecordDecl>(definition);
  if (definition.isUnion() || as_class.getNumBases() != 0 || as_class.isPolymorphic() ||
      llvm::isa<clang::ClassTemplateSpecializationDecl>(definition))
    throw Unusable{"only plain structs are supported, not unions, templates or derived classes"};
  const clang::NamedDecl *named = naming_declaration(definition);
  if (named == nullptr)
    throw Unusable{"its struct has no name of its own; give it a tag"};

  if (definition.getDeclContext()->isRecord())
    throw Unusable{concat("'", name_of(*named), "' is defined within another struct; move it out")};

  Record record;
  record.has_constructor =
      as_class.hasUserDeclaredConstructor() || as_class.hasInClassInitializer();
  for (const clang::FieldDecl *field : definition.fields()) {
    const std::string name = name_of(*field);
    if (field->isBitField() || field->getAccess() != clang::AS_public || name.empty())
      throw Unusable{concat("its member '", name, "' is a bit field, private, or has no name")};
    // Rebrook's headers, which have these types, are hidden from Clang.
    if (const auto at = token_of(*field))
      if (const auto type = Type::builtin(source_.tokens[*at - 1].text);
          type && type->normalized_bits != 0 && field->isInvalidDecl())
        throw Unusable{
            concat("its member '", name, "' is ", type->name(), "; give it a stream of its own")};
    require_valid(*field);
    try {
      record.add(name, convert(field->getType()));
    } catch (const Unusable &unusable) {
      throw Unusable{open_records_ == 1 ? concat("in its member '", name, "', ", unusable.reason)
                                        : unusable.reason};
    }
  }
  require_valid(definition);
  if (record.members.empty())
    throw Unusable{"it has no members"};
  if (record.size > max_type_bytes)
    throw Unusable{"it is larger than 2 GiB"};

  const clang::ASTRecordLayout &layout = host_.context.getASTRecordLayout(&definition);
  record.host_size = layout.getSize().getQuantity();
  record.has_natural_layout = record.host_size == record.size;
  unsigned number = 0;
  for (Record::Member &member : record.members) {
    member.host_offset = static_cast<long long>(layout.getFieldOffset(number++) / 8);
    if (member.host_offset != member.offset || !member.type.has_natural_layout())
      record.has_natural_layout = false;
  }
  record.host_name = qualified_name(*named);
  record.tag = name_of(definition);
  record.name_token = token_of(*named);
  // Kernel code has one namespace, so structs of one name from two namespaces are numbered.
  record.name = name_of(*named);
  for (int number = 2; !record_names_.insert(record.name).second; ++number)
    record.name = concat(name_of(*named), number);
  return record;
}

clang::QualType HostTypes::to_host(const Type &type) const {
  clang::ASTContext &context = host_.context;
  for (const auto &[definition, record] : records_)
    if (&record == type.fields)
      return context.getRecordType(definition);
  if (type.is_vector())
    for (const clang::NamedDecl *found :
         context.getTranslationUnitDecl()->lookup(&context.Idents.get(type.name())))
      if (const auto *vector = llvm::dyn_cast<clang::TypeDecl>(found))
        return context.getTypeDeclType(vector);
  const clang::QualType scalars[] = {
      context.BoolTy,        context.CharTy,          context.UnsignedCharTy,
      context.ShortTy,       context.UnsignedShortTy, context.IntTy,
      context.UnsignedIntTy, context.FloatTy,         context.DoubleTy};
  return scalars[int(type.base)];
}

} // namespace rebrook::translator
