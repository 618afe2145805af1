ah_tablegen(ah/Dialect/AH/AHDialect.td AHDialect.h.inc -gen-dialect-decls)
ah_tablegen(ah/Dialect/AH/AHDialect.td AHDialect.cpp.inc -gen-dialect-defs)
ah_tablegen(ah/Dialect/AH/AHAttributes.td AHAttributes.h.inc -gen-attrdef-decls)
ah_tablegen(ah/Dialect/AH/AHAttributes.td AHAttributes.cpp.inc -gen-attrdef-defs)
ah_tablegen(ah/Dialect/AH/AHOps.td AHOps.h.inc -gen-op-decls)
ah_tablegen(ah/Dialect/AH/AHOps.td AHOps.cpp.inc -gen-op-defs)

ah_library(AHDialect USES AHMatmul)
