// The clang plugin. It annotates declarations with the facts that clang leaves out of the IR (see
// passes/support/Annotations.h), just before code generation sees them. It walks declarations, not
// function bodies, so it costs next to nothing, and it never runs for -E.
#include "Containers.h"
#include "Members.h"
#include "Padding.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Serialization/ASTDeserializationListener.h"

using namespace clang;

static void annotate(Decl &D, const Twine &Annotation) {
  const std::string Text = Annotation.str();
  if (llvm::none_of(D.specific_attrs<AnnotateAttr>(),
                    [&](const AnnotateAttr *A) { return A->getAnnotation() == Text; }))
    D.addAttr(AnnotateAttr::CreateImplicit(D.getASTContext(), Text, nullptr, 0, D.getLocation()));
}

/// Code generation takes a function's annotations from the declaration that it meets first, and a
/// caller that it has put off may lead it to an earlier one.
static void shareAnnotations(FunctionDecl &Definition) {
  if (!Definition.doesThisDeclarationHaveABody())
    return;
  for (FunctionDecl *Earlier = Definition.getPreviousDecl(); Earlier;
       Earlier = Earlier->getPreviousDecl())
    for (AnnotateAttr *Each : Definition.specific_attrs<AnnotateAttr>())
      if (Each->isImplicit() && !llvm::is_contained(Earlier->attrs(), Each))
        Earlier->addAttr(Each);
}

/// Clang turns the older spellings into no_sanitize("address") as it parses them.
static bool isExempt(const Decl &D, SanitizerMask From) {
  return D.hasAttr<DisableSanitizerInstrumentationAttr>() ||
         llvm::any_of(D.specific_attrs<NoSanitizeAttr>(), [&](const NoSanitizeAttr *A) {
           return static_cast<bool>(A->getMask() & From);
         });
}

/// ISO C leaves names such as `link` and `connect` to the program.
static bool isProgramsOwn(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  return !Function.doesThisDeclarationHaveABody() && Function.isExternC() &&
         !Function.getBuiltinID() &&
         llvm::none_of(Function.redecls(), [&](const FunctionDecl *Each) {
           return Sources.isInSystemHeader(Each->getLocation());
         });
}

/// An inline variable or a template's is left out: any file that uses it may construct it.
static bool isConstructedAtRunTime(const VarDecl &Global) {
  const Expr *Initializer = Global.getInit();
  if (!Global.getLangOpts().CPlusPlus || !Global.isFileVarDecl() || !Initializer ||
      Global.isInvalidDecl() || Global.isTemplated() || Initializer->isValueDependent() ||
      Global.getTLSKind() || Global.isInline() ||
      isTemplateInstantiation(Global.getTemplateSpecializationKind()))
    return false;
  return !Global.hasConstantInitialization() && !Global.evaluateValue() &&
         !Initializer->isConstantInitializer(Global.getASTContext(),
                                             Global.getType()->isReferenceType());
}

/// The name that an ignore list's `type:` entries match.
static std::string className(const VarDecl &Global) {
  const ASTContext &Context = Global.getASTContext();
  const QualType Type = Context.getBaseElementType(Global.getType()).getCanonicalType();
  return Type->isRecordType() ? Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy())
                              : "";
}

/// Replaces what was known of \p Field before.
static void annotateField(FieldDecl &Field, const scc::annotation::Member &Facts) {
  if (Field.hasAttrs())
    llvm::erase_if(Field.getAttrs(), [](const Attr *Each) {
      const auto *Note = dyn_cast<AnnotateAttr>(Each);
      return Note && Note->getAnnotation().starts_with(scc::annotation::Field);
    });
  annotate(Field, scc::annotation::Field + Facts.spell());
}

static void annotateAccessor(FunctionDecl &Function) {
  if (const std::optional<scc::annotation::Accessor> Found = scc::describeAccessor(Function))
    annotate(Function, scc::annotation::Element + Found->spell());
}

namespace {

/// What the passes' options call for.
struct Wanted {
  bool Origins, Containers, Subscripts, Fields, Padding;
};

class Annotator final : public ASTConsumer, public ASTDeserializationListener {
public:
  explicit Annotator(Wanted Wants) : Wants(Wants) {}

  // Template instantiations arrive here too.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    annotateLoadedMembers();
    for (Decl *D : Group)
      walk(*D);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override { walk(*D); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override { walk(*D); }
  void HandleTranslationUnit(ASTContext & /*Context*/) override { annotateLoadedMembers(); }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (auto *Record = dyn_cast<RecordDecl>(Tag))
      for (FieldDecl *Member : Record->fields())
        annotateMember(*Member);
  }

  // A precompiled header or a module may have been built without this plugin or its options.
  ASTDeserializationListener *GetASTDeserializationListener() override { return this; }
  void DeclRead(GlobalDeclID /*ID*/, const Decl *Loaded) override {
    Decl &D = *const_cast<Decl *>(Loaded);
    annotateSymbol(D);
    if (isa<FieldDecl, FunctionDecl>(D))
      LoadedMembers.push_back(&D);
  }

private:
  void annotateSymbol(Decl &D) const {
    const auto *Variable = dyn_cast<VarDecl>(&D);
    if (Variable ? !Variable->hasGlobalStorage() : !isa<FunctionDecl>(D))
      return;
    if (isExempt(D, SanitizerKind::Address))
      annotate(D, scc::annotation::Exempt);
    else if (isExempt(D, SanitizerKind::Memory))
      annotate(D, scc::annotation::MayUseUnwritten);
    if (Wants.Origins)
      annotate(D, scc::annotation::Origin);
  }

  void annotateMember(Decl &D) const {
    if (auto *Function = dyn_cast<FunctionDecl>(&D); Function && (Wants.Containers || Wants.Fields))
      annotateAccessor(*Function);
    auto *Field = dyn_cast<FieldDecl>(&D);
    if (!Field || !(Wants.Subscripts || Wants.Fields))
      return;
    if (const std::optional<scc::annotation::Member> Found = scc::describeMember(*Field);
        Found && (Wants.Fields || Found->Traits & scc::annotation::Member::BoundsSubscripts))
      annotateField(*Field, *Found);
    FieldDecl *Inner = Wants.Fields ? scc::findArrayEndedBy(*Field) : nullptr;
    if (std::optional<scc::annotation::Member> Found =
            Inner ? scc::describeMember(*Inner) : std::nullopt;
        Found && Found->Traits & scc::annotation::Member::IsRoomy) {
      Found->Traits &= ~scc::annotation::Member::MayBeFlexible;
      annotateField(*Inner, *Found);
    }
  }

  void walk(Decl &D) {
    if (auto *Template = dyn_cast<RedeclarableTemplateDecl>(&D))
      return walk(*Template->getTemplatedDecl());
    annotateSymbol(D);
    if (auto *Function = dyn_cast<FunctionDecl>(&D)) {
      if (isProgramsOwn(*Function))
        annotate(D, scc::annotation::Namesake);
      shareAnnotations(*Function);
      if (Wants.Padding)
        scc::notePaddingIn(*Function);
      annotateMember(D);
    }
    if (auto *Global = dyn_cast<VarDecl>(&D); Global && Global->hasGlobalStorage()) {
      if (Wants.Origins)
        annotate(D, scc::annotation::Origin + className(*Global));
      if (isConstructedAtRunTime(*Global))
        annotate(D, scc::annotation::Constructed);
      if (Global->isFileVarDecl() && D.getLangOpts().CPlusPlus)
        walkLambdasIn(Global->getInit());
    }
    // A function's context lists its static locals, local classes and lambdas.
    if (const auto *Context = dyn_cast<DeclContext>(&D))
      for (Decl *Inner : Context->noload_decls())
        walk(*Inner);
  }

  /// The class of a lambda in a global's initialiser is never announced as a declaration.
  void walkLambdasIn(Stmt *Initializer) {
    SmallVector<Stmt *> Pending{Initializer};
    while (!Pending.empty()) {
      Stmt *Next = Pending.pop_back_val();
      if (const auto *Lambda = dyn_cast_if_present<LambdaExpr>(Next))
        walk(*Lambda->getLambdaClass());
      else if (Next)
        llvm::append_range(Pending, Next->children());
    }
  }

  /// Laying out a record loads more declarations, so it must wait until the reader is idle.
  void annotateLoadedMembers() {
    while (!LoadedMembers.empty())
      annotateMember(*LoadedMembers.pop_back_val());
  }

  Wanted Wants;
  SmallVector<Decl *> LoadedMembers;
};

class AnnotateAction final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    // The options belong to the pass plugin; reading them here leaves one way to set each.
    auto HasOption = [&](StringRef Name) {
      return llvm::any_of(Compiler.getFrontendOpts().LLVMArgs,
                          [&](StringRef Argument) { return Argument.starts_with(Name); });
    };
    return std::make_unique<Annotator>(Wanted{.Origins = HasOption("-scc-ignorelist"),
                                              .Containers = !HasOption("-scc-no-containers"),
                                              .Subscripts = !HasOption("-scc-no-members"),
                                              .Fields = HasOption("-scc-fields"),
                                              .Padding = HasOption("-scc-uninitialized")});
  }
  bool ParseArgs(const CompilerInstance & /*Compiler*/,
                 const std::vector<std::string> & /*Arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<AnnotateAction>
    Registration("scc", "Annotate declarations for scc-clang's passes");
