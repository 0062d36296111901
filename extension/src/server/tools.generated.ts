// Written by `npm run generate` from the server's definitions.

export interface Tools {
  project_index_status: {
    arguments: {
      refresh?: boolean;
      history?: number;
      root?: string;
    };
    result: {
      text: string;
      root: string;
      files: number;
      symbols: number;
      imports: number;
      languages: Record<string, number>;
      updatedAt: string;
      verifiedAt: string;
      staleMs: number;
      pendingFiles: Array<string>;
      failedFiles: Array<string>;
      unparsedFiles: Array<string>;
      reasons: Record<string, string>;
      skippedFolders: Record<string, string>;
      unsavedFiles: Array<string>;
      scanErrors: Array<string>;
      cacheWriteError: string | null;
      cacheInvalidReason: string | null;
      watching: boolean;
      history: Array<{
        at: string;
        trigger: string;
        addedFiles: number;
        rescannedFiles: number;
        droppedFiles: number;
        scannedBytes: number;
        ms: number;
      }>;
    };
  };
  project_files: {
    arguments: {
      pattern?: string;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      total: number;
      returned: number;
      spillPath?: string;
      spillCount?: number;
      files: Array<{
        file: string;
        size: number;
      }>;
    };
  };
  project_symbols_find: {
    arguments: {
      name: string;
      kind?: "class" | "interface" | "struct" | "trait" | "enum" | "type" | "namespace" | "function" | "method" | "constructor" | "property" | "field" | "variable" | "constant" | "macro" | "heading" | "table" | "message" | "service" | "key";
      file?: string;
      exact?: boolean;
      package?: string;
      ranking?: boolean;
      boostFiles?: string | Array<string>;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      total: number;
      returned: number;
      spillPath?: string;
      spillCount?: number;
      hits: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
        context: string;
      }>;
    };
  };
  project_imports: {
    arguments: {
      file?: string;
      direction?: "in" | "out" | "hotspots" | "orphans";
      depth?: number;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      total: number;
      returned: number;
      spillPath?: string;
      spillCount?: number;
      edges: Array<{
        from: string;
        to: string;
        specifier: string;
        status: string;
        target?: string;
        line: number;
        context: string;
        depth: number;
      }>;
    } | {
      text: string;
      total: number;
      returned: number;
      spillPath?: string;
      spillCount?: number;
      items: Array<{
        file: string;
        indegree: number;
        rank: number;
      }>;
      caveats: Array<string>;
    };
  };
  project_read: {
    arguments: {
      symbol?: string | Array<string>;
      path?: string | Array<string>;
      lines?: string;
      numbered?: boolean;
      comments?: boolean;
      budget?: number;
      root?: string;
    };
    result: {
      text: string;
      parts: Array<{
        file: string;
        line: number;
        endLine: number;
        name?: string;
      }>;
      candidates?: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
      }>;
      tokens: number;
    };
  };
  project_slice_read: {
    arguments: {
      path: string;
      startBytes?: number;
      lengthBytes?: number;
      mode?: "window" | "tail";
      find?: string;
      re?: boolean;
      findFrom?: number;
      contextBefore?: number;
      searchMaxBytes?: number;
      searchBudgetMs?: number;
      root?: string;
    };
    result: {
      text: string;
      snippet: string;
      byteOffset: number;
      lengthBytes: number;
      totalBytes: number;
      nextByteOffset: number;
      rangeAdjusted: boolean;
      requestedStartBytes: number;
      requestedLengthBytes: number;
      invalidByteOffset?: number;
      encoding?: string;
      tailOffset?: number;
      hitByteOffset?: number;
      searchStatus: "matched" | "not_found" | "byte_budget" | "time_budget" | "not_requested";
      searchComplete: boolean;
      searchScope: "none" | "remaining_file" | "bounded_regex_window";
      searchByteStart: number;
      searchByteEnd: number;
      scannedBytes: number;
      nextFindFrom?: number;
      searchDiagnostic?: string;
    };
  };
  project_json_read: {
    arguments: {
      path: string;
      pointer?: string;
      limit?: number;
      cursor?: string;
      root?: string;
    };
    result: {
      text: string;
      topLevel: "object" | "array" | "string" | "number" | "boolean" | "null" | null;
      entries: Array<{
        key: string;
        byteStart: number;
        byteEnd: number;
        preview: string;
      }>;
      value?: {
        key: string;
        byteStart: number;
        byteEnd: number;
        preview: string;
      };
      unfinished?: {
        key: string;
        byteStart: number;
        preview: string;
      };
      badLines?: Array<{
        key: string;
        error: string;
        errorByte: number;
      }>;
      hasMore: boolean;
      nextCursor?: string;
      totalKeys?: number;
      totalKeysKnown: boolean;
      validation: "complete" | "incomplete" | "invalid" | "budget_exhausted" | "cancelled";
      error?: string;
      errorByte?: number;
      scannedBytes: number;
      readBytes: number;
      resumeByteOffset?: number;
    };
  };
  project_references: {
    arguments: {
      symbol?: string | Array<string>;
      file?: string;
      line?: number;
      within?: string | Array<string>;
      tests?: boolean;
      direction?: "in" | "out";
      depth?: number;
      budget?: number;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      total: number;
      returned: number;
      spillPath?: string;
      spillCount?: number;
      definition: {
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
      } | null;
      uses: Array<{
        file: string;
        line: number;
        container?: string;
        context: string;
        column: number;
        certain: boolean;
        via?: string;
        depth?: number;
        callee?: {
          name: string;
          container?: string;
          kind: string;
          file: string;
          line: number;
          endLine: number;
        };
      }>;
      mentions: Array<{
        file: string;
        line: number;
        container?: string;
        context: string;
      }>;
      implementations: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
      }>;
      candidates?: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
      }>;
      symbols?: Array<{
        definition: {
          name: string;
          container?: string;
          kind: string;
          file: string;
          line: number;
          endLine: number;
        } | null;
        uses: number;
        mentions: number;
        implementations: number;
      }>;
    };
  };
  project_search: {
    arguments: {
      pattern: string | Array<string>;
      fixed?: boolean;
      ignoreCase?: boolean;
      word?: boolean;
      within?: string | Array<string>;
      glob?: string | Array<string>;
      tests?: boolean;
      show?: "auto" | "lines" | "code" | "files" | "counts";
      before?: number;
      after?: number;
      budget?: number;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      hits: Array<{
        file: string;
        line: number;
        container?: string;
        context: string;
      }>;
      total: number;
      returned: number;
    };
  };
  project_map: {
    arguments: {
      query?: string;
      focus?: string | Array<string>;
      budget?: number;
      html?: boolean;
      root?: string;
    };
    result: {
      text: string;
      files: Array<{
        file: string;
        score: number;
        symbols: Array<{
          name: string;
          container?: string;
          kind: string;
          line: number;
          endLine: number;
        }>;
      }>;
      passages?: Array<{
        file: string;
        line: number;
        endLine: number;
      }>;
      tokens: number;
      html?: string;
    };
  };
  project_diff: {
    arguments: {
      revision?: string;
      within?: string | Array<string>;
      budget?: number;
      limit?: number;
      root?: string;
    };
    result: {
      text: string;
      changed: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        change: "added" | "removed" | "moved" | "signature" | "body";
        oldFile?: string;
      }>;
      files: Array<{
        file: string;
        change: "added" | "removed" | "moved" | "modified";
        oldFile?: string;
        folded?: string;
      }>;
      callers: Array<{
        file: string;
        line: number;
        column: number;
        container?: string;
        context: string;
        certain: boolean;
        symbol: string;
        via?: string;
        implements?: boolean;
      }>;
      broken: Array<{
        file: string;
        line: number;
        column: number;
        container?: string;
        context: string;
        certain: boolean;
        symbol: string;
        via?: string;
        implements?: boolean;
      }>;
      tests: Array<{
        file: string;
        reason: string;
      }>;
      totals: {
        changed: number;
        files: number;
        callers: number;
        broken: number;
      };
      caveats: Array<string>;
    };
  };
  project_rename: {
    arguments: {
      symbol?: string;
      to?: string;
      file?: string;
      line?: number;
      include?: string | Array<string>;
      write?: boolean;
      recover?: "finish" | "undo";
      budget?: number;
      root?: string;
    };
    result: {
      text: string;
      edits: Array<{
        file: string;
        line: number;
        column: number;
        old: string;
        new: string;
      }>;
      left: Array<{
        file: string;
        line: number;
        column: number;
        container?: string;
        context: string;
        kind: string;
      }>;
      written: boolean;
      candidates?: Array<{
        name: string;
        container?: string;
        kind: string;
        file: string;
        line: number;
        endLine: number;
      }>;
    };
  };
  project_cost_probe: {
    arguments: {
      symbol: string;
      root?: string;
    };
    result: {
      text: string;
      hits: number;
      outputChars: number;
      outputTokens: number;
      naiveBytes: number;
      naiveTokens: number;
      savedTokens: number;
      savedPct: number;
      grepTokens: number;
      savedVsGrep: number;
    };
  };
  project_savings: {
    arguments: {
      root?: string;
      tool?: string;
      since?: string;
      limit?: number;
    };
    result: {
      text: string;
      aggregate: {
        outputTokens: number;
        naiveTokens: number;
        savedTokens: number;
        grepCalls: number;
        grepTokens: number;
        savedVsGrep: number;
        calls: number;
        failures: number;
        dupCalls: number;
        savedPct: number;
      };
      byTool: Record<string, {
        outputTokens: number;
        naiveTokens: number;
        savedTokens: number;
        grepCalls: number;
        grepTokens: number;
        savedVsGrep: number;
        calls: number;
        failures: number;
        dupCalls: number;
        savedPct: number;
      }>;
      byRoot: Record<string, {
        outputTokens: number;
        naiveTokens: number;
        savedTokens: number;
        grepCalls: number;
        grepTokens: number;
        savedVsGrep: number;
        calls: number;
        failures: number;
        dupCalls: number;
        savedPct: number;
      }>;
      trend: Array<{
        outputTokens: number;
        naiveTokens: number;
        savedTokens: number;
        grepCalls: number;
        grepTokens: number;
        savedVsGrep: number;
        calls: number;
        failures: number;
        dupCalls: number;
        savedPct: number;
        day: string;
      }>;
      recent: Array<{
        outputTokens: number;
        naiveTokens: number;
        savedTokens: number;
        grepCalls: number;
        grepTokens: number;
        savedVsGrep: number;
        at: string;
        root: string;
        tool: string;
        failed: boolean;
        duplicate: boolean;
      }>;
      total: number;
      returned: number;
      problems: Array<string>;
    };
  };
  context_report: {
    arguments: {
      log?: string;
      top?: number;
      window?: number;
      compactRatio?: number;
      compactHeadroom?: number;
      root?: string;
    };
    result: {
      text: string;
      format: "dsh" | "claude-code" | "codex";
      model: string;
      provider?: string;
      window?: number;
      total: number;
      basis: "measured" | "estimated";
      free?: number;
      categories: Array<{
        name: string;
        tokens: number;
      }>;
      compactionTrigger?: number;
      largest: Array<{
        label: string;
        tokens: number;
        turn: number | null;
      }>;
      log: string;
      windowAssumed?: boolean;
      warnings?: Array<string>;
      remarks?: Array<string>;
    };
  };
}
