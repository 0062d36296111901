// The packaged extension, in a real editor, against the real server. Within a scenario each test goes on where the
// last one ended. `npm run e2e -- -t NAME` runs one scenario.
import "./scenarios/first-run";
import "./scenarios/navigation";
import "./scenarios/side-bar";
import "./scenarios/copy-for-agent";
import "./scenarios/packages";
import "./scenarios/rename";
import "./scenarios/change";
import "./scenarios/json";
import "./scenarios/slices";
import "./scenarios/graph";
import "./scenarios/settings";
import "./scenarios/other-extensions";
import "./scenarios/large-project";
