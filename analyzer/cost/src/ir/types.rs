//! The IR's types, each stored once with its spelling.

use backlit_cost_format::Element;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// `void`, `label`, `metadata`, `token`, `x86_amx` or a target's own.
    Opaque(String),
    Int(u32),
    Float(Element),
    /// In an address space.
    Pointer(u32),
    Vector {
        length: u32,
        element: TypeId,
        scalable: bool,
    },
    Array {
        length: u64,
        element: TypeId,
    },
    Struct {
        fields: Vec<TypeId>,
        packed: bool,
    },
    /// A structure by its name. [`Types::body`] has its fields.
    Named(String),
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
        variadic: bool,
    },
}

/// Each floating-point type by its name in the IR.
pub(super) const FLOATS: [(&str, Element); 7] = [
    ("float", Element::F32),
    ("double", Element::F64),
    ("half", Element::F16),
    ("bfloat", Element::Bf16),
    ("x86_fp80", Element::F80),
    ("fp128", Element::F128),
    ("ppc_fp128", Element::PpcF128),
];

pub(crate) struct Types {
    all: Vec<(Type, String)>,
    ids: FxHashMap<Type, TypeId>,
    bodies: FxHashMap<TypeId, TypeId>,
    /// The length of all the spellings.
    pub(super) spelt_bytes: usize,
}

impl TypeId {
    pub(crate) const VOID: Self = Self(0);
    pub(crate) const LABEL: Self = Self(1);
    pub(crate) const METADATA: Self = Self(2);
    pub(crate) const TOKEN: Self = Self(3);
    pub(crate) const BOOL: Self = Self(4);
    pub(crate) const I32: Self = Self(5);
    pub(crate) const POINTER: Self = Self(6);
}

impl Types {
    pub(super) fn new() -> Self {
        let mut types =
            Self { all: Vec::new(), ids: FxHashMap::default(), bodies: FxHashMap::default(), spelt_bytes: 0 };
        let opaque = ["void", "label", "metadata", "token"].map(|name| Type::Opaque(name.into()));
        for ty in opaque.into_iter().chain([Type::Int(1), Type::Int(32), Type::Pointer(0)]) {
            types.intern(ty);
        }
        types
    }

    pub(super) fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(id) = self.ids.get(&ty) {
            return *id;
        }
        let id = TypeId(self.all.len() as u32);
        let text = self.spell(&ty);
        self.spelt_bytes += text.len();
        self.all.push((ty.clone(), text));
        self.ids.insert(ty, id);
        id
    }

    pub(super) fn set_body(&mut self, named: TypeId, body: TypeId) {
        self.bodies.insert(named, body);
    }

    pub(crate) fn get(&self, id: TypeId) -> &Type {
        &self.all[id.0 as usize].0
    }

    /// The type itself, or for a named structure what it stands for.
    pub(crate) fn body(&self, id: TypeId) -> &Type {
        match self.get(id) {
            named @ Type::Named(_) => self.bodies.get(&id).map_or(named, |body| self.get(*body)),
            other => other,
        }
    }

    pub(crate) fn text(&self, id: TypeId) -> &str {
        &self.all[id.0 as usize].1
    }

    /// A vector's element, or the type itself.
    pub(crate) fn scalar(&self, id: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self.get(id) { *element } else { id }
    }

    pub(crate) fn vector_length(&self, id: TypeId) -> Option<u32> {
        if let Type::Vector { length, .. } = self.get(id) { Some(*length) } else { None }
    }

    pub(crate) fn address_space(&self, id: TypeId) -> Option<u32> {
        if let Type::Pointer(space) = self.get(self.scalar(id)) { Some(*space) } else { None }
    }

    /// The type at an index of an aggregate or a vector. Only a structure's index is checked.
    pub(crate) fn member(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match self.body(id) {
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// `element`, in a vector like `shape` if that is one.
    pub(super) fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match *self.get(shape) {
            Type::Vector { length, scalable, .. } => self.intern(Type::Vector { length, element, scalable }),
            _ => element,
        }
    }

    fn spell(&self, ty: &Type) -> String {
        let list = |types: &[TypeId]| types.iter().map(|ty| self.text(*ty)).collect::<Vec<_>>().join(", ");
        match ty {
            Type::Opaque(text) => text.clone(),
            Type::Int(bits) => format!("i{bits}"),
            Type::Float(float) => {
                FLOATS.iter().find(|(_, known)| known == float).map_or("", |it| it.0).into()
            }
            Type::Pointer(0) => "ptr".into(),
            Type::Pointer(space) => format!("ptr addrspace({space})"),
            Type::Vector { length, element, scalable } => {
                format!("<{}{length} x {}>", if *scalable { "vscale x " } else { "" }, self.text(*element))
            }
            Type::Array { length, element } => format!("[{length} x {}]", self.text(*element)),
            Type::Struct { fields, packed } => {
                let braced = if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", list(fields)) };
                if *packed { format!("<{braced}>") } else { braced }
            }
            Type::Named(name) => format!("%{name}"),
            Type::Function { result, parameters, variadic } => {
                let dots =
                    ["", "...", ", ..."][usize::from(*variadic) << usize::from(!parameters.is_empty())];
                format!("{} ({}{dots})", self.text(*result), list(parameters))
            }
        }
    }

    /// The type as an intrinsic's name spells it.
    pub(super) fn mangled(&self, id: TypeId) -> String {
        let all = |types: &[TypeId]| types.iter().map(|ty| self.mangled(*ty)).collect::<String>();
        match self.get(id) {
            Type::Opaque(text) if text == "void" => "isVoid".into(),
            Type::Opaque(text) if text == "metadata" => "Metadata".into(),
            Type::Opaque(text) => text.replace('_', ""),
            Type::Int(bits) => format!("i{bits}"),
            Type::Float(float) => backlit_cost_format::Type::scalar(*float).to_string(),
            Type::Pointer(space) => format!("p{space}"),
            Type::Vector { length, element, scalable } => {
                format!("{}v{length}{}", if *scalable { "nx" } else { "" }, self.mangled(*element))
            }
            Type::Array { length, element } => format!("a{length}{}", self.mangled(*element)),
            Type::Struct { fields, .. } => format!("sl_{}s", all(fields)),
            Type::Named(name) => format!("s_{}s", name.trim_matches('"')),
            Type::Function { result, parameters, variadic } => {
                format!(
                    "f_{}{}{}f",
                    self.mangled(*result),
                    all(parameters),
                    if *variadic { "vararg" } else { "" }
                )
            }
        }
    }
}
