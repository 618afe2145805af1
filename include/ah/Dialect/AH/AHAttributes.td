#ifndef AH_ATTRIBUTES_TD
#define AH_ATTRIBUTES_TD

include "ah/Dialect/AH/AHDialect.td"
include "mlir/IR/AttrTypeBase.td"

class AH_Attr<string name, string attrMnemonic> : AttrDef<AH_Dialect, name> {
  let mnemonic = attrMnemonic;
}

// A name that is written without quotes where it can be.
def AH_Keyword : StringRefParameter<"a bare name"> {
  let parser = "::ah::parseKeyword($_parser)";
  let printer = "$_printer.printKeywordOrString($_self)";
}

def AH_TargetAttr : AH_Attr<"Target", "target"> {
  let summary = "The device to compile for";
  let description = [{
    ```mlir
    module attributes {ah.target = #ah.target<h100>} { ... }
    ```
  }];
  let parameters = (ins AH_Keyword:$targetName);
  let assemblyFormat = "`<` $targetName `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    const Target &getTarget() const;
  }];
}

def AH_KernelAttr : AH_Attr<"Kernel", "kernel"> {
  let summary = "The kernel that was chosen for a contraction";
  let description = [{
    Holds the choice under the name that logs, models and the `force` option use. Shared memory,
    threads and the grid are derived from it when the kernel is generated.

    ```mlir
    #ah.kernel<stream_m8_n32_w8_s4>
    ```
  }];
  let parameters = (ins AH_Keyword:$configName);
  let assemblyFormat = "`<` $configName `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    KernelConfig getConfig() const;
  }];
}

def AH_FeaturesAttr : AH_Attr<"Features", "features"> {
  let summary = "The features of one decision, in the order of the log's columns";
  let description = [{
    A number (64 bits, integer or float) is a numerical feature, and a string a categorical one.

    ```mlir
    #ah.features<m = 8, k = 1024, mat1_dtype = "torch.float16", mat1_iscontig = "True">
    ```
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::StringAttr">:$names,
                        ArrayRefParameter<"::mlir::Attribute">:$values);
  let builders = [AttrBuilder<(ins "const ::ah::Context &":$features)>];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    Context toContext() const;
  }];
}

def AH_DecisionAttr : AH_Attr<"Decision", "decision"> {
  let summary = "A heuristic's choice, and where it came from";
  let description = [{
    The source is `override`, `measured`, `learned` or `fallback`.

    ```mlir
    #ah.decision<pad_mm = pad, learned>
    ```
  }];
  let parameters = (ins AH_Keyword:$heuristic, AH_Keyword:$choice, AH_Keyword:$source);
  let assemblyFormat = "`<` $heuristic `=` $choice `,` $source `>`";
  let genVerifyDecl = 1;
}

#endif
