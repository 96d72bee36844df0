/** What the API accepts, as attributes of an input. `make api-types` writes this. */

export const RANGES = {
  Acceptance: {
    username: { maxLength: 64 },
    password: { maxLength: 1024 },
  },
  AdvancingAnswer: {
    corrections: { min: 0, max: 2147483647 },
    active_ms: { min: 0, max: 2147483647 },
    editor_state: { maxLength: 1000000 },
    version: { min: 0, max: 2147483647 },
    taken_up: { min: 0, max: 2147483647 },
  },
  Author: {
    name: { maxLength: 300 },
    given_names: { maxLength: 300 },
    affiliation: { maxLength: 300 },
    orcid: { maxLength: 300 },
  },
  BatchRequest: {
    count: { min: 1 },
    max_targets: { min: 1, max: 500 },
  },
  ChangeableSettings: {
    name: { maxLength: 120 },
    votes_needed: { min: 1, max: 50 },
    pixel_size: { min: 1e-9, max: 1000000000 },
    pixel_height: { min: 1e-9, max: 1000000000 },
    guidelines: { maxLength: 20000 },
    extra_tips: { min: 0, max: 50 },
    accept_score: { min: 0, max: 1 },
    extra_votes: { min: 0, max: 50 },
    extra_votes_below: { min: 0, max: 1 },
    training_items: { min: 0, max: 50 },
    pass_agreement: { min: 0, max: 1 },
    gold_share: { min: 0, max: 0.5 },
    check_share: { min: 0, max: 0.5 },
  },
  Credentials: {
    username: { maxLength: 64 },
    password: { maxLength: 1024 },
  },
  DatasetChange: {
    name: { maxLength: 120 },
    votes_needed: { min: 1, max: 50 },
    pixel_size: { min: 1e-9, max: 1000000000 },
    pixel_height: { min: 1e-9, max: 1000000000 },
    guidelines: { maxLength: 20000 },
    extra_tips: { min: 0, max: 50 },
    accept_score: { min: 0, max: 1 },
    extra_votes: { min: 0, max: 50 },
    extra_votes_below: { min: 0, max: 1 },
    training_items: { min: 0, max: 50 },
    pass_agreement: { min: 0, max: 1 },
    gold_share: { min: 0, max: 0.5 },
    check_share: { min: 0, max: 0.5 },
  },
  Deal: {
    train: { min: 0, max: 100 },
    val: { min: 0, max: 100 },
    test: { min: 0, max: 100 },
    seed: { min: 0, max: 2147483647 },
  },
  FixStroke: {
    radius: { min: 0.75, max: 200 },
  },
  Flag: {
    reason: { maxLength: 500 },
  },
  ItemFilter: {
    search: { maxLength: 400 },
    label: { maxLength: 400 },
    agreement_below: { min: 0, max: 1 },
    agreement_from: { min: 0, max: 1 },
    upload: { min: 0, max: 2147483647 },
  },
  ItemScale: {
    pixel_size: { min: 1e-9, max: 1000000000 },
    pixel_height: { min: 1e-9, max: 1000000000 },
  },
  ItemToReread: {
    id: { min: 0, max: 2147483647 },
    version: { maxLength: 100 },
  },
  Joining: {
    participant: { maxLength: 120 },
  },
  MemberChange: {
    cap: { min: 0, max: 2147483647 },
    study_group: { min: 1 },
  },
  ModelGift: {
    to: { min: 0, max: 2147483647 },
  },
  MoreVotes: {
    count: { min: 1, max: 50 },
  },
  NamedCredentials: {
    username: { maxLength: 64 },
    password: { maxLength: 1024 },
    name: { maxLength: 120 },
  },
  NewBaseline: {
    minutes: { min: 0.01, max: 240 },
  },
  NewBulkAcceptance: {
    model_id: { min: 0, max: 2147483647 },
    count: { min: 0, max: 2147483647 },
  },
  NewCuration: {
    count: { min: 0, max: 2147483647 },
  },
  NewDataset: {
    name: { maxLength: 120 },
    votes_needed: { min: 1, max: 50 },
    pixel_size: { min: 1e-9, max: 1000000000 },
    pixel_height: { min: 1e-9, max: 1000000000 },
    guidelines: { maxLength: 20000 },
    extra_tips: { min: 0, max: 50 },
    accept_score: { min: 0, max: 1 },
    extra_votes: { min: 0, max: 50 },
    extra_votes_below: { min: 0, max: 1 },
    training_items: { min: 0, max: 50 },
    pass_agreement: { min: 0, max: 1 },
    gold_share: { min: 0, max: 0.5 },
    check_share: { min: 0, max: 0.5 },
    study_groups: { min: 1, max: 12 },
  },
  NewInvite: {
    max_uses: { min: 1, max: 2147483647 },
    cap: { min: 1, max: 2147483647 },
    consent: { maxLength: 20000 },
    completion_code: { maxLength: 120 },
    completion_url: { maxLength: 2000 },
    days: { max: 366 },
  },
  NewItemScale: {
    pixel_size: { min: 1e-9, max: 1000000000 },
    pixel_height: { min: 1e-9, max: 1000000000 },
  },
  NewLabel: {
    label: { maxLength: 120 },
  },
  NewMember: {
    username: { maxLength: 64 },
  },
  NewPick: {
    round: { min: 0, max: 2147483647 },
    endpoints: { min: 0, max: 2147483647 },
  },
  NewRelease: {
    name: { maxLength: 120 },
    dilate: { min: 0, max: 20 },
    licence: { maxLength: 300 },
    description: { maxLength: 20000 },
    sources: { maxLength: 20000 },
    url: { maxLength: 300 },
  },
  NewReleaseToken: {
    days: { max: 366 },
  },
  NewRepair: {
    target: { min: 0, max: 2147483647 },
  },
  NewRereadingPreview: {
    item_id: { min: 0, max: 2147483647 },
    after_id: { min: 0, max: 2147483647 },
  },
  NewToken: {
    name: { maxLength: 120 },
  },
  OutlineAnswer: {
    label: { maxLength: 120 },
    proposal: { min: 0, max: 2147483647 },
  },
  OwnErasure: {
    password: { maxLength: 1024 },
  },
  Participation: {
    participant: { maxLength: 120 },
    start_key: { maxLength: 1024 },
  },
  PasswordChange: {
    current_password: { maxLength: 1024 },
    new_password: { maxLength: 1024 },
  },
  PasswordReset: {
    token: { maxLength: 1024 },
    new_password: { maxLength: 1024 },
  },
  PreviewOptions: {
    threshold: { max: 1 },
    zip_encoding: { maxLength: 4000 },
    values: { maxLength: 4000 },
    variable: { maxLength: 4000 },
    channel: { min: 1, max: 10000 },
    pictures: { maxLength: 4000 },
    annotations: { maxLength: 4000 },
    categories: { maxLength: 4000 },
    min_area: { min: 0, max: 2147483647 },
  },
  Round: {
    number: { min: 0, max: 2147483647 },
  },
  SeenItem: {
    id: { min: 0, max: 2147483647 },
  },
  SetLabel: {
    label: { maxLength: 120 },
  },
  Standard: {
    weight: { max: 1000000 },
  },
  Stroke: {
    radius: { min: 0.5, max: 200 },
  },
  TargetAnswer: {
    step: { min: 0, max: 2147483647 },
  },
  TargetFlag: {
    reason: { maxLength: 500 },
  },
  TaskAnswer: {
    corrections: { min: 0, max: 2147483647 },
    active_ms: { min: 0, max: 2147483647 },
    editor_state: { maxLength: 1000000 },
    version: { min: 0, max: 2147483647 },
    task_id: { min: 0, max: 2147483647 },
  },
  TipModel: {
    bias: { min: -1000, max: 1000 },
    area: { min: -1000, max: 1000 },
    length: { min: -1000, max: 1000 },
    radius: { min: -1000, max: 1000 },
    place_past_best: { min: -1000, max: 1000 },
    place: { min: -1000, max: 1000 },
    elongation: { min: -1000, max: 1000 },
    size: { min: -1000, max: 1000 },
  },
  TokenBody: {
    token: { maxLength: 1024 },
  },
  VersionedAnswer: {
    corrections: { min: 0, max: 2147483647 },
    active_ms: { min: 0, max: 2147483647 },
    editor_state: { maxLength: 1000000 },
    version: { min: 0, max: 2147483647 },
  },
  Withdrawal: {
    reason: { maxLength: 20000 },
  },
} as const;
